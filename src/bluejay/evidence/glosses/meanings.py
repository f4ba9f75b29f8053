"""What each grammatical label means in UD's features, on the words that it can mean that on."""

from collections import defaultdict

from bluejay.data.lexicon import Readings

VERBAL, NOUNS, PRONOUNS = "VERB AUX", "NOUN PROPN", "PRON DET"
_NOMINAL = f"{NOUNS} {PRONOUNS} ADJ NUM"
_CASED, _TENSED = f"{_NOMINAL} ADP ADV", f"{VERBAL} PART"

# By feature and tags: each value, then its labels. Those of the Leipzig Glossing Rules come first.
# Left out for having several usual meanings: AOR, CONT, DIR, INC, INT, OBL, PART, REP, RES, SUB.
_TABLE = (
    ("Aspect", _TENSED,
     "Perf PFV PRF PERF PFCT PERFECTIVE COMPL CPL CMPL COMPLETIVE, "
     "Imp IPFV IMPF IMPFV IPF IMPERF IMPERFECTIVE ICPL INCOMPL INCPL INCOMPLETIVE, "
     "Prog PROG PRG PROGRESSIVE, Hab HAB HABIT HABITUAL, Iter ITER ITERATIVE, Prosp PROSP"),
    ("Case", f"{_CASED} {VERBAL}",
     "Nom NOM NOMINATIVE, Acc ACC ACCUSATIVE, Erg ERG ERGATIVE, Abs ABS ABSOLUTIVE, "
     "Gen GEN GENITIVE, Dat DAT DATIVE, Loc LOC LOCATIVE, Abl ABL ABLATIVE AD.ABL AD.ELAT, "
     "Ins INS INST INSTR INSTRUMENTAL, All ALL ALLAT ALLATIVE AD.LAT AD.ALL, Lat LAT LATIVE, "
     "Ine INE INES INESS INESSIVE IN.ESS, Ill ILL ILLAT ILLATIVE IN.LAT IN.ALL, "
     "Ela ELA ELAT INELAT ELATIVE IN.ABL IN.ELAT, Ade ADE ADES ADESS ADESSIVE AD.ESS, "
     "Sup SUPESS SUPERESS SUPERESSIVE SUPER.ESS, Spl SUPERLAT SUPER.LAT SUPER.ALL, "
     "Del DELAT SUPERELAT DELATIVE SUPER.ABL SUPER.ELAT, Sub SUBESS SUBESSIVE SUB.ESS, "
     "Sbl SUBLAT SUBLATIVE SUB.LAT SUB.ALL, Sbe SUBELAT SUB.ABL SUB.ELAT"),
    ("Case", _CASED,
     "Com COM COMIT COMITATIVE, Ben BEN BENEF BENEFACTIVE, Voc VOC VOCATIVE, Ess ESS ESSIVE, "
     "Abe ABE ABESS ABESSIVE, Per PERL PERLATIVE, Par PTV PRTV PARTITIVE, "
     "Tra TRANSL TRANSLATIVE, Ter TERM TERMINATIVE, Equ EQU EQUATIVE"),
    ("Clusivity", "", "In INCL INCLUSIVE, Ex EXCL EXCLUSIVE"),
    ("Definite", _NOMINAL, "Def DEF DEFINITE"),
    ("Definite", f"{NOUNS} DET ADJ NUM", "Ind INDF INDEF INDEFINITE"),
    ("Degree", "ADJ ADV", "Cmp CMPR COMPAR COMPARATIVE, Sup SUPL SUPERL SUPERLATIVE"),
    ("Deixis", f"{PRONOUNS} ADV", "Prox PROX PROXIMAL, Med MED MEDIAL, Remt DIST DISTAL"),
    ("Gender", "", "Masc M MASC MASCULINE, Fem F FEM FEMININE, Neut NEUT NEUTER"),
    ("Mood", _TENSED,
     "Ind IND INDIC INDICATIVE, Imp IMP IMPV IMPR IMPER IMPERATIVE, "
     "Sub SBJV SUBJV SJV SUBJUNCTIVE, Cnd COND CND CONDITIONAL, Opt OPT OPTATIVE, "
     "Jus JUSS JUSSIVE, Irr IRR IRREALIS, Pot POT POTENTIAL, Des DES DESID DESIDERATIVE"),
    ("Number", "", "Sing SG SINGULAR, Plur PL PLUR PLURAL NSG, Dual DU DUAL, Pauc PAUC PAUCAL"),
    ("Number", _NOMINAL, "Sing SING"),
    ("NumType", "NUM ADJ", "Ord ORD ORDINAL"),
    ("Polarity", f"{_TENSED} ADV ADJ", "Neg NEG NEGATIVE"),
    ("Poss", PRONOUNS, "Yes POSS"),
    ("PronType", f"{PRONOUNS} ADV", "Dem DEM"),
    ("PronType", PRONOUNS, "Rel REL, Rcp RECP RECIP"),
    ("PronType", "DET", "Art ART"),
    ("Reflex", PRONOUNS, "Yes REFL RFL RFX"),
    ("Tense", _TENSED,
     "Past PST PAST PRET, Pres PRS PRES PRESENT NPST NONPAST, Fut FUT FUTURE, Pqp PLUP PLUPRF"),
    ("VerbForm", VERBAL, "Inf INF INFINITIVE, Conv CVB CONV CONVERB"),
    ("VerbForm", f"{VERBAL} ADJ", "Part PTCP PTP PCP PARTICIPLE"),
    ("VerbForm", f"{VERBAL} NOUN", "Vnoun MSD MASD MASDAR"),
    ("Voice", VERBAL,
     "Pass PASS PAS PASSIVE, Cau CAUS CAU CAUSATIVE, Antip ANTIP ANTIPASS, Mid MID, "
     "Rcp RECP RECIP"),
)  # fmt: skip


def _meanings() -> dict[str, Readings]:
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for feature, tags, values in _TABLE:
        for value, *labels in map(str.split, values.split(",")):
            for label in labels:
                found[label] |= dict.fromkeys(tags.split() or [""], f"{feature}={value}")
    return dict(found)


MEANINGS = _meanings()


def labels_of(*features: str) -> frozenset[str]:
    starts = tuple(f"{feature}=" for feature in features)
    return frozenset(
        label
        for label, readings in MEANINGS.items()
        if all(feats.startswith(starts) for feats in readings.values())
    )


CASES = labels_of("Case")
OF_ARGUMENTS = frozenset(
    label
    for label in CASES
    if MEANINGS[label]["NOUN"][-3:] in "Nom Acc Erg Abs Gen Dat Loc Abl Ins All Lat"
)
"""On a finite verb these mark agreement, valency or direction, and are no case."""
OF_VERBS = labels_of("Aspect", "Mood", "Tense", "Voice")
NOMINALIZERS = frozenset(["NMLZ", "NMZ", "NMLZR", "NOMZ", "GER", "VN"]) | labels_of("VerbForm")
PLACES = frozenset(["IN", "AD", "SUPER", "SUB", "CONT", "APUD", "POST", "INTER", "POSS"])
DIRECTIONS = frozenset(["ESS", "LAT", "ALL", "ABL", "ELAT"])
"""A place and a direction are together one local case, as in `IN.ESS`."""

RIVALS = {
    label: frozenset(others.split())
    for labels, others in {
        "COM": "INC ICP INCP ICPL INCPL INCOM INCOMPL COMIT",  # completive
        "IMP": "IMPV IMPR IMPER",  # imperfective
        "PRF PERF PFCT COMPL CPL CMPL": "PFV",  # an aspect beside the perfective
        "IMPF IMPERF": "IPFV",  # a tense
        "NPST NONPAST": "PRS PRES",
        "NSG": "DU DUAL PAUC",
        "PRES": "PRS",  # presentative
        "PAS": "PASS",
        "EQU": "COP",
    }.items()
    for label in labels.split()
}
"""In a text that also has one of these, the label may well mean something else."""
NEED_CORE_CASES = frozenset(["NOM", "ABS", "ESS", "TERM", "EQU", "LAT"])
"""They also stand for such as "nominalizer" and "absolute", in a language without cases."""

ROLES = {
    label: role
    for role, labels in {
        "subject": "SBJ SUBJ SM S A S/A A/S NOM",
        "object": "OBJ OM O P PAT DO ACC",
        "possessor": "POSS PSR POR POS GEN",
        "ergative": "ERG",
        "absolutive": "ABS",
        "other": "IO DAT BEN OBL LOC COM",
    }.items()
    for label in labels.split()
}
"""Whose person and number stand beside the label."""
