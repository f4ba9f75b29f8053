"""Readers and writers of corpora, lexicons and class files."""
