"""Multiword tokens, learned from those of finished sentences."""
