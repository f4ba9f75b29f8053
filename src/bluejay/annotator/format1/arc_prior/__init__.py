"""What treebanks of other languages teach about arcs and their labels."""
