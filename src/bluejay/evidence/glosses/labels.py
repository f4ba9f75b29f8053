"""The grammatical labels of glosses: the Leipzig Glossing Rules' list, and common additions."""

from typing import NamedTuple

import numpy as np

from bluejay.data.arrays import Floats
from bluejay.data.universal_tags import UPOS


def shares(parts: str) -> Floats:
    """From such as "PRON 3, DET 1". A tag with no number has one part."""
    row = np.zeros(len(UPOS))
    for tag, *number in map(str.split, parts.split(",")):
        row[UPOS.index(tag)] = float(number[0]) if number else 1
    return row / row.sum()


class Kind(NamedTuple):
    """Labels that say the same about a word's tag. Fitting revises these estimates."""

    name: str
    alone: Floats
    """The tags of a word whose gloss has only labels."""
    beside: Floats
    """Odds on the tags of a word whose gloss also has a lexical part."""
    labels: list[str]


def _kind(name: str, alone: str, beside: str, labels: str) -> Kind:
    odds = 1 + 30 * shares(beside) if beside else np.ones(len(UPOS))
    return Kind(name, shares(alone), odds, labels.split())


_VERBAL, _NOMINAL = "VERB 4, AUX 2", "NOUN 3, PROPN 2, PRON 2, ADJ 1, NUM 1, DET 1"
# Of a gloss's labels, the kind that comes first here says the most.
KINDS = (
    _kind("name", "PROPN", "PROPN", "PN PROPN NAME NPROP"),
    _kind("interjection", "INTJ 8, PART 1, X 1", "INTJ", "INTJ INTERJ EXCLAM HES HESIT FILL"),
    _kind("ideophone", "ADV 2, INTJ 1", "ADV 2, INTJ 1", "IDEO IDEOPH IDPH ONOM"),
    _kind("copula", "AUX 6, VERB 1, PART 1", _VERBAL, "COP AUX"),
    _kind("existential", "VERB 2, AUX 1", _VERBAL, "EXIST EXIS"),
    _kind("pronoun", "PRON", "PRON", "PRO PRON PRN LOG"),
    _kind("demonstrative", "PRON 5, DET 4, ADV 1", "", "DEM PROX DIST MED ANAPH"),
    _kind("relative", "SCONJ 3, PRON 3, PART 1", "", "REL"),
    _kind("subordinator", "SCONJ 5, PART 2", "", "COMP COMPZ SUB SUBORD QUOT PURP"),
    _kind("coordinator", "CCONJ 5, SCONJ 1", "", "CONJ COORD CONN DISJ"),
    _kind("tense, aspect or mood", "AUX 6, PART 2, VERB 1", _VERBAL,
          "PST PAST NPST PRS PRES FUT NFUT AOR PFV IPFV IMPF IMPFV PRF PERF PLUP PROG CONT DUR "
          "HAB COMPL CPL ICPL INCH ITER PROSP RES IND SBJV SUBJV COND IMP OPT JUSS HORT IRR REAL "
          "POT DES PROH TAM NARR FV"),
    _kind("verb form", "PART 3, AUX 2, SCONJ 2", _VERBAL, "INF PTCP CVB CONV GER SEQ SS DS"),
    _kind("voice", "AUX 1, PART 1, VERB 1", _VERBAL, "CAUS PASS APPL ANTIP MID TR INTR VBZ VBLZ"),
    _kind("negation", "PART 5, AUX 2, ADV 2", "VERB 4, AUX 2, PRON 1, ADV 1", "NEG"),
    _kind("article", "DET 8, PRON 1", _NOMINAL, "ART DET DEF INDF INDEF"),
    _kind("person", "PRON 12, AUX 1, DET 1", "", "1 2 3 INCL EXCL"),
    _kind("reflexive", "PRON", "VERB 1, PRON 1", "REFL RECP RECIP"),
    _kind("possession", "PRON 2, ADP 2, DET 1, PART 1", _NOMINAL, "POSS"),
    _kind("case", "ADP 8, PART 1", _NOMINAL,
          "NOM ACC ERG ABS GEN DAT LOC ABL ALL INS INST INSTR COM OBL VOC BEN ESS ILL INE ELA ADE "
          "PERL PREP POSTP ADP ASSOC"),
    _kind("particle", "PART 8, ADV 1", "",
          "TOP FOC EMPH Q PART PTCL PRT DECL EVID REP ADD CNTR CONTR RESTR DISC"),
    _kind("nominalizer", "PART 3, SCONJ 2", "NOUN 1, VERB 1", "NMLZ NMZ NOMZ"),
    _kind("classifier", "NOUN 2, PART 1, DET 1", "NUM 3, NOUN 1", "CLF CL CLASS"),
    _kind("diminutive", "PART 1, ADJ 1", _NOMINAL, "DIM AUG"),
    _kind("argument", "PRON 2, ADP 1, PART 1", _VERBAL, "SBJ SUBJ OBJ A S P O"),
    _kind("number or gender", "DET 1, PART 1, PRON 1", "", "SG PL DU NSG M F N MASC FEM NEUT"),
)  # fmt: skip
KIND_OF = {label: kind for kind in KINDS for label in kind.labels}
