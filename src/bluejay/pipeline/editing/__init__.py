"""A person's edits of one sentence: its labels, its words and its bounds."""
