"""Raw text: learning how it is written, and cutting it into sentences and words."""
