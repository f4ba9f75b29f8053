"""Renaming a morpheme, a gloss label or a tag name everywhere: in words, and in a lexicon."""
