"""Evidence that people already have, such as glosses and encoders, as blocks that give hints."""
