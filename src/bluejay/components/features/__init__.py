"""Features, from those that a person gave and from glosses."""
