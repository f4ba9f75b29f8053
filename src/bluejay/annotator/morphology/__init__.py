"""Lemmas, features and multiword tokens, learned from those that a person gave."""
