"""The published methods that learn a dependency parser."""
