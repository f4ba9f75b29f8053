"""How many examples a name of a person's own needs, before it is guessed for other words."""

FEWEST_WORDS = 3
"""It must have been given to so many different words."""
FEWEST_OF_A_CLASS = 10
"""If those were picked out, and not met in finished sentences, their class needs so many."""
