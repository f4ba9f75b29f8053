"""Lemmas, learned from those that a person gave."""
