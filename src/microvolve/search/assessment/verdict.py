"""Whether a search's best candidate beats its start, and the words for it."""

from dataclasses import dataclass
from typing import Any

from microvolve.search.assessment import wording
from microvolve.search.assessment.comparison import Comparison

BETTER, UNCLEAR, WORSE, FEWER_WINS = "better", "unclear", "worse", "fewer-wins"
TOLERATED_LOSS = 0.02  # of win rate: a candidate that won less often must be shown to lose no more than this

_ABOUT_A_CANDIDATE = {
    BETTER: "The champion beats the start.",
    UNCLEAR: "No candidate was shown to beat the start, so the start is kept.",
    WORSE: "The best candidate did worse than the start, so the start is kept.",
    FEWER_WINS: "The best candidate scored higher than the start but won less often, so the start is kept.",
}
_ABOUT_RANDOM_BITS = {
    BETTER: "beats",
    UNCLEAR: "is not shown to beat",
    WORSE: "does worse than",
    FEWER_WINS: "scores higher but wins less often than",
}


@dataclass(frozen=True)
class Verdict:
    """One candidate is tested once, on games that chose nothing, so the intervals mean what they say."""

    comparison: Comparison  # of the start and the best candidate
    from_random_bits: bool  # then the start is the first generation's best, and is never kept
    minds_wins: bool = True  # false if the user's own function says what is better

    @property
    def finding(self) -> str:
        fitness, wins = self.comparison.fitness_gain, self.comparison.win_rate_gain
        if not fitness.excludes_zero:
            return UNCLEAR
        if fitness.value < 0:
            return WORSE
        return FEWER_WINS if self.minds_wins and wins.value < 0 and wins.low < -TOLERATED_LOSS else BETTER

    @property
    def keeps_start(self) -> bool:
        return self.finding != BETTER and not self.from_random_bits

    @property
    def headline(self) -> str:
        if self.from_random_bits:
            relation = _ABOUT_RANDOM_BITS[self.finding]
            return f"The search began from random bits. The champion {relation} the best of its first generation."
        return _ABOUT_A_CANDIDATE[self.finding]

    @property
    def evidence(self) -> str:
        comparison, player = self.comparison, "best candidate" if self.keeps_start else "champion"
        fitness, wins = wording.parts(comparison.fitness_gain, "+"), wording.parts(comparison.win_rate_gain, "+", 100)
        return (
            f"On {comparison.games:,} fresh games that both played, the {player}'s gain is {fitness[0]} in fitness "
            f"(95%: {fitness[1]}) and {wins[0]} points of win rate (95%: {wins[1]})."
        )

    def to_dict(self) -> dict[str, Any]:
        names = ("finding", "keeps_start", "from_random_bits", "headline")
        return {name: getattr(self, name) for name in names} | self.comparison.to_dict()
