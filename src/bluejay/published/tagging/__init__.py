"""The published methods that learn a tagger."""
