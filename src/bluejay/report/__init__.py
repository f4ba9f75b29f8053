"""The HTML report on a tagged, parsed or glossed corpus."""
