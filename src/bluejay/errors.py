"""The two errors that bluejay raises on purpose. Each message is one line that names the cause."""


class InputError(ValueError):
    """A corpus, lexicon or model cannot be used. The commands exit with status 1."""


class UsageError(ValueError):
    """The settings are impossible or contradict each other. The commands exit with status 2."""
