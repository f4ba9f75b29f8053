"""The sizes above which input is refused. Each lies far above what real files hold."""

WORD_CHARACTERS = 10_000
SENTENCE_WORDS = 100_000
LINE_CHARACTERS = 20_000_000
ARCHIVE_BYTES, ARCHIVE_RATIO = 100_000_000, 500
"""A compressed file may unpack to this size, or to so many times its own if that is more."""
XLSX_BYTES = 200_000_000
"""The size of a workbook once it is unzipped."""
XLSX_ROWS = 1_048_576
"""Excel's own limit."""
XML_DEPTH = 100
EXAMPLES, EXAMPLE_WORDS, EXAMPLE_CHARACTERS = 2_000, 500, 10_000
"""How many examples are written at once, and how long each line of one may be."""

WORD_TOO_LONG = f"a word is over {WORD_CHARACTERS:,} characters long"
UNCUT_TOO_LONG = f"has over {SENTENCE_WORDS:,} characters to cut into words; break it into lines"
SENTENCE_TOO_LONG = f"a sentence has over {SENTENCE_WORDS:,} words"
