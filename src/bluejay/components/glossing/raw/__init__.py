"""Breaks from the words themselves, while few of them are analysed or none."""
