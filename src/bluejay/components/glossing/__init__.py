"""Breaking words into morphemes, and glossing them."""
