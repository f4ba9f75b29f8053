"""The prior on tags: what a word is likely to be, judging by how it behaves in its text."""
