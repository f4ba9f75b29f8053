"""Rebuild the shipped table of English parts of speech from WordNet 3.0's database files.

python benchmarks/wordnet_table.py /usr/share/wordnet
"""

import gzip
import sys
from collections import Counter, defaultdict
from pathlib import Path

from bluejay.evidence.glosses.english import COMMON_COUNT, TABLE, TABLE_TAGS

FILES = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
SENSE_TYPES = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
LONGEST = 13


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def count(folder):
    """For each word and tag: its senses, plus its uses in WordNet's tagged texts."""
    counts = defaultdict(Counter)
    for name, tag in FILES.items():
        for fields in (line.split() for line in lines(folder / f"data.{name}") if line[0] != " "):
            for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
                if not word.isupper():
                    proper = tag == "NOUN" and word[0].isupper()
                    counts[word.partition("(")[0].lower()]["PROPN" if proper else tag] += 1
    for key, _, uses in map(str.split, lines(folder / "cntlist.rev")):
        word, _, sense = key.partition("%")
        tag = SENSE_TYPES[sense[0]]
        counts[word]["PROPN" if tag == "NOUN" and not counts[word][tag] else tag] += int(uses)
    for name, tag in FILES.items():
        for form, lemma, *_ in map(str.split, lines(folder / f"{name}.exc")):
            if form != lemma and lemma in counts:  # an irregular form, such as "went"
                counts[form][tag] += -(-counts[lemma][tag] // 8)
    return counts


def main(folder):
    notice = [line.split(maxsplit=1)[1:] for line in lines(folder / "index.adv") if line[0] == " "]
    rows = [f"# {''.join(words).strip()}" for words in notice]
    for word, tags in sorted(count(folder).items()):
        least = COMMON_COUNT if len(word) == 2 else 1  # most of two letters are abbreviations
        if word.isalpha() and 1 < len(word) <= LONGEST and tags.total() >= least:
            rows.append("\t".join([word, *(str(tags[tag]) for tag in TABLE_TAGS)]))
    TABLE.write_bytes(gzip.compress("\n".join([*rows, ""]).encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
