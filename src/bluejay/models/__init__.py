"""Taggers and parsers, their features, and their files."""
