"""Evidence from free translations: their words, their links to the text, and what those say."""
