"""Models as lists of components, and the `Learner` that keeps one up to date."""
