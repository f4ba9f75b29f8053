"""What the page calls things: the labels of Universal Dependencies, and bluejay's options."""

from bluejay.errors import Option, as_flag

TAGS = {
    "NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb", "PRON": "pronoun",
    "DET": "determiner", "ADP": "adposition", "AUX": "auxiliary", "PROPN": "proper noun",
    "NUM": "numeral", "CCONJ": "coordinator", "SCONJ": "subordinator", "PART": "particle",
    "INTJ": "interjection", "PUNCT": "punctuation", "SYM": "symbol", "X": "other",
}  # fmt: skip
RELATIONS = {
    "nsubj": "subject", "obj": "object", "iobj": "indirect object", "obl": "oblique nominal",
    "nmod": "nominal that modifies a noun", "amod": "adjective that modifies a noun",
    "advmod": "adverb that modifies", "det": "determiner", "case": "adposition or case marker",
    "aux": "auxiliary", "cop": "copula", "mark": "subordinator", "cc": "coordinator",
    "conj": "conjunct", "nummod": "numeral that counts a noun", "acl": "clause on a noun",
    "advcl": "adverbial clause", "ccomp": "complement clause",
    "xcomp": "complement with no subject of its own", "csubj": "clause as subject",
    "appos": "apposition", "compound": "part of a compound", "flat": "part of a name or the like",
    "fixed": "part of a fixed expression", "clf": "classifier", "expl": "expletive",
    "discourse": "interjection or discourse particle", "vocative": "person addressed",
    "dislocated": "fronted or postposed element", "parataxis": "clause placed side by side",
    "list": "item of a list", "orphan": "remnant of ellipsis", "reparandum": "false start",
    "goeswith": "part of a wrongly split word", "punct": "punctuation", "root": "root",
    "dep": "unspecified",
}  # fmt: skip
_VALUES = {
    "Number": "Sing Plur Dual Pauc",
    "Person": "1 2 3 4",
    "Case": "Nom Acc Abs Erg Dat Gen Loc Ins Abl All Com Voc",
    "Gender": "Masc Fem Neut Com",
    "Animacy": "Anim Inan Hum Nhum",
    "Definite": "Def Ind Spec Cons",
    "Tense": "Past Pres Fut",
    "Aspect": "Perf Imp Prog Hab Iter Prosp",
    "Mood": "Ind Imp Sub Cnd Irr Opt Pot Jus Des",
    "Voice": "Act Pass Mid Antip Cau Rcp",
    "VerbForm": "Fin Inf Part Conv Vnoun",
    "Evident": "Fh Nfh",
    "Polarity": "Neg Pos",
    "Clusivity": "In Ex",
    "PronType": "Prs Dem Art Int Rel Ind Neg Tot",
    "NumType": "Card Ord",
    "Degree": "Pos Cmp Sup",
    "Poss": "Yes",
    "Reflex": "Yes",
    "Foreign": "Yes",
}
FEATURES = [f"{name}={value}" for name, values in _VALUES.items() for value in values.split()]


def on_the_page(option: Option) -> str:
    """The page has boxes for two. Anything else is given when the workbench starts."""
    if option.name == "encoding":
        return option.value or "the encoding"
    if option.name == "tiers":
        return f"“{option.value}” in the Tiers box" if option.value else "the Tiers box"
    return f"`bluejay annotate {as_flag(option)}`"
