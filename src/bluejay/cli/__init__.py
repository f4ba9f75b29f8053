"""The commands: parse arguments, call the Python API, print. Nothing else prints."""
