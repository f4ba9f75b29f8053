"""Scores of tokens, tags, classes, lemmas, features and trees."""
