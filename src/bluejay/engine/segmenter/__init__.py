"""Cutting strings with few labels or none: words into morphemes, and clauses into words."""
