"""Corpora, lexicons, tagsets, and whose each label is."""
