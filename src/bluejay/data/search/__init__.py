"""Searching every layer of a text, and counting the hits. Work is done once for each value."""
