"""Readers and writers of corpora, lexicons, class files and models."""
