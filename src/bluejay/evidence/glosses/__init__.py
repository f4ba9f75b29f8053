"""Glosses as evidence: their grammatical labels, and their English words."""
