"""Every possible play, against the oracle and the published counts."""

from collections import Counter

import pytest

import dossim
from tests import oracle

OFFICIAL_CARDS = oracle.in_order(set(oracle.deck(dossim.Rules().to_dict())))


def legal(hand, row, **options):
    found = dossim.legal_matches(hand=hand, row=row, rules=dossim.Rules(**options))
    return [oracle.Move(match.on, tuple(match.cards), match.bonus) for match in found]


def test_the_36_982_official_plays():
    found = legal(" ".join(OFFICIAL_CARDS * 2), " ".join(OFFICIAL_CARDS))
    kinds = Counter((len(match.cards), match.bonus) for match in found)
    assert kinds == {(1, False): 336, (1, True): 121, (2, False): 5_076, (2, True): 456}
    assert len(OFFICIAL_CARDS) * (41 + 861) - len(found) == 30_993
    assert set(found) == set(
        oracle.matches(OFFICIAL_CARDS * 2, OFFICIAL_CARDS, dossim.Rules().to_dict())
    )


@pytest.mark.parametrize("colour_bonus", ["both", "single", "double", "off"])
@pytest.mark.parametrize("double_match", ["sum", "difference", "either", "off"])
def test_every_play_with_coloured_twos_in_every_mode(double_match, colour_bonus):
    rules = {"double_match": double_match, "colour_bonus": colour_bonus}
    cards = oracle.ALL_CARDS
    found = legal(" ".join(cards * 2), " ".join(cards), **rules, number_copies=[2] * 10)
    assert sorted(found) == sorted(oracle.matches(cards * 2, cards, rules))


@pytest.mark.parametrize(
    ("centre", "played", "result"),
    [
        ("R7", "B7", "match"),
        ("R7", "R3 R4", "bonus"),
        ("R7", "R5 W2", "bonus"),
        ("R7", "R3 B4", "match"),
        ("R4", "W2 W2", "bonus"),
        ("G#", "G4 G6", "bonus"),
        ("G#", "W2", "bonus"),
        ("W2", "W2", "bonus"),
        ("W2", "Y#", "bonus"),
        ("W2", "R1 R1", "bonus"),
        ("W2", "R1 G1", "match"),
        ("R1", "R# R#", None),
        ("R3", "R10 R#", None),
        ("G#", "G5 G6", None),
    ],
)
def test_the_examples_in_the_rules(centre, played, result):
    results = {m.cards: "bonus" if m.bonus else "match" for m in legal(played, centre)}
    assert results.get(tuple(played.split())) == result


def test_a_card_does_not_pair_with_itself_and_copies_add_no_matches():
    assert legal("R4", "R8") == []
    assert legal("R4 R4 R4 R4 R4", "R8 R8") == [("R8", ("R4", "R4"), True)]
