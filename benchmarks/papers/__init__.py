"""The claims of the papers, tested. Run `python -m benchmarks.papers --help`."""
