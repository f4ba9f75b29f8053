"""Which labels are taken for slips, and which for senses and homophones."""

import pytest

from bluejay import check
from bluejay.pipeline.consistency import likeness
from bluejay.pipeline.consistency.survey import disagreeing_labels
from tests.glossed import glossed


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("go.out", "go_out", "SAME"),
        ("3dl", "3du", "SYNONYM"),
        ("PST", "past", "SYNONYM"),
        ("chicken", "chiken", "MISSPELLED"),
        ("come", "home", "UNLIKE"),
        ("ifut", "dfut", "UNLIKE"),
        ("go", "go.up", "PART"),
        ("1SG", "2SG", "CONTRAST"),
        ("GEN1", "GEN2", "CONTRAST"),
        ("IPL", "IIPL", "CONTRAST"),
        ("ERG", "INS", "CONTRAST"),
    ],
)
def test_likeness(one, other, expected):
    assert likeness.likeness(one, other) == getattr(likeness, expected)


def test_a_slip_outranks_far_commoner_homophones():
    homophones = ["na na um, na na for, mirani mira-ni woman-ERG, mirani mira-ni woman-INS"] * 50
    slips = [
        "lutolu lu-tolu 3dl.nfut-see, lupeku lu-peku 3dl.nfut-eat, lutolu lu-tolu 3du.nfut-see"
    ]
    cuts = ["sobani soba-ni river-ERG, Sobani soba-ni river-ERG, sobani sob-ani river-ERG"]
    found = disagreeing_labels(glossed(*homophones, *slips, *cuts))
    assert [(str(one), one.is_likely) for one in found] == [
        ("lu-: 3dl (2) or 3du (1)", True),
        ("na: for (50) or um (50)", False),
        ("-ni: ERG (52) or INS (50)", False),
        ("sobani: soba-ni ‘river-ERG’ (2) or sob-ani ‘river-ERG’ (1)", True),
        ("mirani: mira-ni ‘woman-ERG’ (50) or mira-ni ‘woman-INS’ (50)", False),
        ("na: na ‘um’ (50) or na ‘for’ (50)", False),
    ]


def test_check_lists_them_with_their_places_and_counts_no_guess():
    text = glossed(
        "soba, ni", "kalota ka-lota PST-go, kapeku ka-peku PAST-eat", "kasanu ka-sanu PRET-swim 0.9"
    )
    findings = check(text)
    ((place, one),) = findings.inconsistencies
    assert (place, one.kind, one.subject) == ("the corpus, sentence 2", "labels", "ka-")
    assert {v.label: v.words.tolist() for v in one.variants} == {"PST": [2], "PAST": [3]}
    assert "\n  ka-: PAST (1) or PST (1)  [the corpus, sentence 2]" in str(findings)
    assert check([["soba", "ni"]]).inconsistencies == ()
