"""What the text of a rule sheet is made of.

A sentence is marked as a change if the official sheet lacks it. So each sentence states one rule,
and a rule that is dropped needs a sentence that says so.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from reports.views.replay.phrases import Phrase


@dataclass(frozen=True)
class Passage:
    """A paragraph, or one step of a list."""

    lead: str  # The words in bold that open it, if any.
    sentences: list[str]
    illustrations: list[Phrase] = field(default_factory=list)
    is_list: bool = False  # Whether each sentence has a line of its own.


@dataclass(frozen=True)
class Part:
    """Some passages under a heading."""

    title: str
    passages: list[Passage]
    is_numbered: bool = False
    has_deck: bool = False  # Whether the table of cards follows the passages.


def part(title: str, sentences: Mapping[str, Iterable[str]], is_numbered: bool = False) -> Part:
    """Make a part from the sentences for each lead, leaving out the leads that have none."""
    passages = (Passage(lead, list(each)) for lead, each in sentences.items())
    return Part(title, [each for each in passages if each.sentences], is_numbered)
