"""The sizes above which input is refused. Each lies far above what real files hold."""

WORD_CHARACTERS = 10_000
SENTENCE_WORDS = 100_000
LINE_CHARACTERS = 20_000_000
XLSX_BYTES = 500_000_000
"""The size of a workbook once it is unzipped."""
XML_DEPTH = 100
