"""Scores of tags, classes and trees."""
