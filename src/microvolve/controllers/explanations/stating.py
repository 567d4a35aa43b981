"""A policy's rules in one fight: its controller's sentences, with the numbers filled in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import Formatter

from microvolve.controllers.explanations.definition import COMMON_TERMS, Rule, parameters_in
from microvolve.controllers.explanations.registry import explanation_of, inert_in
from microvolve.controllers.explanations.situations import Situation
from microvolve.controllers.footing import GROUND_WORDS
from microvolve.controllers.policy import Policy


@dataclass(frozen=True)
class Phrase:
    """Part of a sentence: plain words, or the value of a parameter."""

    text: str
    parameter: str | None = None
    changed: bool = False  # from the start


@dataclass(frozen=True)
class StatedRule:
    title: str
    phrases: list[Phrase]

    @property
    def text(self) -> str:
        return "".join(phrase.text for phrase in self.phrases)

    @property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(phrase.parameter for phrase in self.phrases if phrase.parameter))


@dataclass(frozen=True)
class StatedSection:
    title: str
    ordered: bool
    rules: list[StatedRule]


class Rulebook:
    """`sections` has the rules that can act in these situations, and `terms` defines the words that they use."""

    def __init__(self, policy: Policy, start: Policy, situations: Sequence[Situation]) -> None:
        explanation = explanation_of(policy.controller)
        self._policy, self._start, self._situations = policy, start, situations
        self._inert = [inert_in(policy.controller, situation) for situation in situations]
        self.sections = [
            StatedSection(section.title, section.ordered, rules)
            for section in explanation.sections
            if (rules := [self._state(rule) for rule in section.rules if self._where(rule, rule.sentences[0])])
        ]
        text = " ".join(rule.text for section in self.sections for rule in section.rules)
        terms = explanation.terms | COMMON_TERMS
        self.terms = {term: meaning for term, meaning in terms.items() if re.search(rf"\b{term}", text)}

    def _where(self, rule: Rule, sentence: str) -> list[Situation]:
        """The situations in which the rule can apply, and all of this sentence's parameters can act."""
        names = {*parameters_in(rule.sentences[0]), *parameters_in(sentence)}
        pairs = zip(self._situations, self._inert, strict=True)
        return [situation for situation, inert in pairs if rule.when(situation) and names.isdisjoint(inert)]

    def _state(self, rule: Rule) -> StatedRule:
        first = rule.sentences[0]
        phrases: list[Phrase] = []
        for sentence in rule.sentences:
            situations = self._where(rule, sentence)
            if not situations:
                continue
            if phrases:
                phrases.append(Phrase(" "))
            if _types(situations) != _types(self._situations if sentence is first else self._where(rule, first)):
                phrases.append(Phrase(f"({', '.join(_types(situations))} only) "))
            for words, name, _, _ in Formatter().parse(sentence):
                phrases += [Phrase(words), *(self._values(name, situations) if name else [])]
        return StatedRule(rule.title, phrases)

    def _values(self, name: str, situations: Sequence[Situation]) -> list[Phrase]:
        """One value if every unit has the same, and otherwise each with the units that have it."""
        holders: dict[float, dict[str, None]] = {}
        changed = set()
        for situation in situations:
            values, before = (_by_case(each, name, situation) for each in (self._policy, self._start))
            for (enemy, ground), value in values.items():
                by_enemy = any(other != value for (_, where), other in values.items() if where == ground)
                by_ground = any(other != value for (foe, _), other in values.items() if foe == enemy)
                holder = situation.unit.name + f" against {enemy}" * by_enemy + f" {GROUND_WORDS[ground]}" * by_ground
                holders.setdefault(value, {})[holder] = None
                if value != before[enemy, ground]:
                    changed.add(value)
        phrases = []
        for value, units in holders.items():
            phrases += [Phrase(" or "), Phrase(f"{value:g}", name, value in changed), Phrase(f" ({', '.join(units)})")]
        return phrases[1:] if len(holders) > 1 else phrases[1:2]


def _types(situations: Sequence[Situation]) -> list[str]:
    return sorted({situation.unit.name for situation in situations})


def _by_case(policy: Policy, name: str, situation: Situation) -> dict[tuple[str, str], float]:
    """By the enemy's type and the ground."""
    sets = [policy.parameters, *policy.by_type.values()]
    return {
        (enemy.name, ground): sets[policy.set_number(situation.unit, enemy, ground)].get(name, policy.parameters[name])
        for ground in situation.grounds
        for enemy in situation.enemies
    }
