"""Word breaks, for the scripts that are written without spaces."""
