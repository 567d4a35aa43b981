"""What a unit is and what has happened to it, as words and as bits, and the conditions that abilities put on those."""

from collections.abc import Iterable
from enum import IntFlag, auto
from typing import NamedTuple

from microvolve.errors import InputError
from microvolve.names import choose


class Trait(IntFlag):
    # The timed effects come first, so that each one's bit number is also the number of its timer.
    STIM = auto()
    ENSNARE = auto()
    LOCKDOWN = auto()
    MAELSTROM = auto()
    STASIS = auto()
    MATRIX = auto()
    IRRADIATE = auto()
    PLAGUE = auto()
    BLIND = auto()
    PARASITE = auto()
    ACID_SPORES = auto()
    # The rest of a unit's status.
    CLOAKED = auto()
    BURROWED = auto()
    CARRIED = auto()
    CHANGING_FORM = auto()
    HALLUCINATION = auto()
    UNDER_SWARM = auto()
    UNDER_WEB = auto()
    # Those that a type lists.
    TERRAN = auto()
    PROTOSS = auto()
    ZERG = auto()
    ORGANIC = auto()
    MECHANICAL = auto()
    ROBOTIC = auto()
    HOVERING = auto()  # it sets off no mine
    DETECTOR = auto()
    INVISIBLE = auto()  # it is always cloaked
    BURNS = auto()
    LAUNCHED = auto()  # a mine, scarab or interceptor, which takes no commands and never counts
    TEMPORARY = auto()
    INERT = auto()  # an egg or a larva
    YIELDING = auto()  # it blocks nobody
    DISCREET = auto()  # while cloaked, it picks no target unless it holds its position
    EXPENDABLE = auto()  # the built-in players consume it
    VITAL = auto()  # the built-in players repair it
    # Those that follow from a type's figures.
    FLYER = auto()
    BUILDING = auto()
    ARMED = auto()
    RANGED = auto()  # its ground weapon reaches 96 px or more
    CASTER = auto()  # it has energy


TRAITS = {(trait.name or "").lower().replace("_", "-"): trait for trait in Trait}
EFFECTS = tuple(name for name, trait in TRAITS.items() if trait <= Trait.ACID_SPORES)
OWN_TRAITS = (
    "organic",
    "mechanical",
    "robotic",
    "hovering",
    "detector",
    "invisible",
)  # those that a user's type can set


class TraitCondition(NamedTuple):
    required: int
    one_of: int  # 0 for no such demand
    barred: int


def bits_for(names: Iterable[str]) -> int:
    return sum({int(TRAITS[choose("trait", name, TRAITS)]) for name in names})


def read_condition(terms: Iterable[str]) -> TraitCondition:
    """Each term is a trait, "not" and a trait, or several traits with "or" between. All of the terms must hold."""
    required = one_of = barred = 0
    for term in terms:
        words = term.lower().split()
        if "or" in words:
            if one_of:
                raise InputError(f"{term!r}: only one term may have an `or`")
            one_of = bits_for(" ".join(words).split(" or "))
        elif words[:1] == ["not"]:
            barred |= bits_for([" ".join(words[1:])])
        else:
            required |= bits_for([term])
    return TraitCondition(required, one_of, barred)
