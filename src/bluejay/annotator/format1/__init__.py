"""Code that only the models and priors of format 1 need."""
