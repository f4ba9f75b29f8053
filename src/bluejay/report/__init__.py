"""The HTML report on a tagged or parsed corpus."""
