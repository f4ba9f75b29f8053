"""What other languages teach about a DMV's trees: their relations, and for 0.1.0's their arcs."""
