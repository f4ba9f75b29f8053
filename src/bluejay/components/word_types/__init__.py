"""The tags that each word type is likely to have, judging by how it behaves in its text."""
