"""The layered text, lexicons, tagsets, and the rules of Universal Dependencies."""
