"""What other languages teach: fitting it, applying it, and the shipped weights."""
