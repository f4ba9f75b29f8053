"""A workbench project: one SQLite file with a person's sentences, tags and history."""
