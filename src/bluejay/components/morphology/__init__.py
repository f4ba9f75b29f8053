"""What the components for lemmas, features and multiword tokens share."""
