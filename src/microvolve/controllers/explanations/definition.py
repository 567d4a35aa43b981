"""What is written down about a controller, beside its code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from string import Formatter

from microvolve.controllers.explanations.situations import Situation


class Rule:
    """In a sentence, `{name}` stands for that parameter's value.

    A sentence is left out where one of its parameters cannot act, and the whole rule goes with its first sentence.
    The rule is also left out where `when` is false.
    """

    def __init__(self, title: str, *sentences: str, when: Callable[[Situation], bool] = lambda fight: True) -> None:
        self.title, self.sentences, self.when = title, sentences, when


@dataclass(frozen=True)
class Section:
    title: str
    rules: Sequence[Rule]
    ordered: bool = False  # whether the first rule that applies decides


@dataclass(frozen=True)
class Inert:
    """Parameters that cannot change any game in the situations where `when` is true."""

    parameters: str  # names, with spaces between them
    reason: str
    when: Callable[[Situation], bool]


@dataclass(frozen=True)
class Explanation:
    sections: Sequence[Section]
    inert: Sequence[Inert] = ()
    terms: dict[str, str] = field(default_factory=dict)

    def inert_in(self, situation: Situation) -> dict[str, str]:
        """The reason, for each parameter that cannot act. The first that is listed counts."""
        found = [each for each in reversed(self.inert) if each.when(situation)]
        return {name: each.reason for each in found for name in each.parameters.split()}


def parameters_in(sentence: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(sentence) if name]


ALONE, LONE_ENEMY, IMMOBILE = "The unit has no allies.", "There is only one enemy.", "The unit cannot move."
OUTRANGES_NOTHING = "The unit outranges no enemy."

COMMON_TERMS = {
    "px": "A pixel of the map. A Marine shoots 128 px.",
    "frames": "The game's steps. There are 24 in a second.",
    "cooldown": "The frames until a unit can fire again.",
    "latency": "The frames that a command takes to reach a unit.",
    "health": "Hit points plus shields.",
}
