"""One network over the sentence, for tags, heads and relations together."""
