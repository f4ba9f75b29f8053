"""The default system: evidence, priors, and learning from corrections."""
