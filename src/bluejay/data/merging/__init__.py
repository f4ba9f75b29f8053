"""The three-way merge of two versions of a text. docs/merging.md has its rules."""
