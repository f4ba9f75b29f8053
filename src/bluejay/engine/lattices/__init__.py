"""Neighborhoods of sentences as packed automata, and the input costs on their arcs."""
