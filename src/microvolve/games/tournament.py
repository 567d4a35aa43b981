"""A round robin: every pair of players meets on the same games, changing ends after each."""

import csv
import io
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.controllers.players import Player, load_player
from microvolve.controllers.policy import Policy
from microvolve.engine import RULES_VERSION
from microvolve.engine.setup import build_arena
from microvolve.errors import InputError, brief, check_whole_number
from microvolve.games.batch import Pairing
from microvolve.games.fight import result_of
from microvolve.games.notebook import html_table
from microvolve.games.results import FightResult
from microvolve.games.runners import Progress, open_runner
from microvolve.games.statistics import WinRate, proportion_interval
from microvolve.limits import MAX_GAMES, MAX_SEED
from microvolve.names import printable
from microvolve.scenario.loading import ScenarioLike, load_scenario

ENDS = 2
FEWEST_PLAYERS, MOST_PLAYERS = 2, 100
RANKING_HEADINGS = ("Rank", "Player", "Score", "95% interval", "Won", "Lost", "Drawn", "Timed out")
MATRIX_TITLE = "Win rate of the row against the column (95% interval)"
FORMULA_STARTS = tuple("=+-@")  # a spreadsheet runs a cell that begins with one of these


@dataclass(frozen=True)
class Tally(WinRate):
    """How a player's games ended: against one opponent, or against all."""

    wins: int
    losses: int
    draws: int
    timeouts: int

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws + self.timeouts

    @property
    def points(self) -> float:
        """One for a win, and a half for a draw or a timeout."""
        return self.wins + (self.draws + self.timeouts) / 2

    @property
    def score(self) -> float:
        return self.points / self.games

    @property
    def score_interval(self) -> tuple[float, float]:
        return proportion_interval(self.points, self.games)

    def to_dict(self) -> dict[str, Any]:
        counts = ("games", "wins", "losses", "draws", "timeouts", "win_rate", "score")
        intervals = ("win_rate_interval", "score_interval")
        return {name: getattr(self, name) for name in counts} | {name: list(getattr(self, name)) for name in intervals}


@dataclass(frozen=True)
class Standing(Tally):
    player: str
    rank: int  # players with equal scores share one

    def to_dict(self) -> dict[str, Any]:
        return {"rank": self.rank, "player": self.player, **super().to_dict()}


@dataclass(frozen=True)
class Tournament:
    """`players` are in the order given. `matches` has each pair once, from the earlier player's side."""

    scenario: str
    players: tuple[str, ...]
    games: int  # for each pair
    seed: int
    matches: list[FightResult] = field(repr=False)

    @cached_property
    def tallies(self) -> dict[tuple[str, str], Tally]:
        """By player and opponent, both ways round."""
        tallies = {}
        for match in self.matches:
            tallies[match.players] = Tally(match.wins, match.losses, match.draws, match.timeouts)
            tallies[match.players[::-1]] = Tally(match.losses, match.wins, match.draws, match.timeouts)
        return tallies

    @property
    def win_rates(self) -> NDArray[np.float64]:
        """By [player, opponent], in the order of `players`. The diagonal is NaN."""
        return np.array(self._matrix("win_rate"), np.float64)

    @cached_property
    def ranking(self) -> list[Standing]:
        totals = {}
        for player in self.players:
            tallies = [self.tallies[player, other] for other in self.players if other != player]
            totals[player] = Tally(**{name: sum(vars(each)[name] for each in tallies) for name in vars(tallies[0])})
        standings = [
            Standing(**vars(total), player=player, rank=1 + sum(each.points > total.points for each in totals.values()))
            for player, total in totals.items()
        ]
        return sorted(standings, key=lambda standing: standing.rank)

    @property
    def title(self) -> str:
        return f"{self.scenario}: {len(self.players)} players, {self.games:,} games a pair"

    def ranking_rows(self) -> list[list[str]]:
        """Under RANKING_HEADINGS, for people to read."""
        return [
            [str(each.rank), each.player, f"{each.score:.1%}", "{:.1%} to {:.1%}".format(*each.score_interval)]
            + [f"{number:,}" for number in (each.wins, each.losses, each.draws, each.timeouts)]
            for each in self.ranking
        ]

    def matrix_rows(self) -> list[list[str]]:
        """Headings, and then each player's win rate and its interval against each opponent, best player first."""

        def cell(tally: Tally | None) -> str:
            return "{:.0%} ({:.0%}-{:.0%})".format(tally.win_rate, *tally.win_rate_interval) if tally else "-"

        ranked = [standing.player for standing in self.ranking]
        rows = [[player, *(cell(self.tallies.get((player, other))) for other in ranked)] for player in ranked]
        return [["", *ranked], *rows]

    def to_dict(self) -> dict[str, Any]:
        return {
            "scenario": self.scenario,
            "seed": self.seed,
            "games": self.games,
            "players": list(self.players),
            "ranking": [standing.to_dict() for standing in self.ranking],
            "win_rates": self._matrix("win_rate"),
            "win_rate_intervals": self._matrix("win_rate_interval"),
            "matches": [match.to_dict() for match in self.matches],
            "rules_version": RULES_VERSION,
        }

    def to_csv(self) -> str:
        """A row for each player and opponent, best player first."""
        rows = []
        for standing in self.ranking:
            for opponent in (each.player for each in self.ranking if each is not standing):
                figures = self.tallies[standing.player, opponent].to_dict()
                for name in ("win_rate", "score"):
                    figures[f"{name}_low"], figures[f"{name}_high"] = figures.pop(f"{name}_interval")
                names = {"rank": standing.rank, "player": _as_text(standing.player), "opponent": _as_text(opponent)}
                source = {"scenario": _as_text(self.scenario), "seed": self.seed, "rules_version": RULES_VERSION}
                rows.append(names | figures | source)
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def _matrix(self, name: str) -> list[list[Any]]:
        figures = {pair: tally.to_dict()[name] for pair, tally in self.tallies.items()}
        return [[figures.get((player, other)) for other in self.players] for player in self.players]

    def _repr_html_(self) -> str:
        ranking = html_table(self.title, [RANKING_HEADINGS, *self.ranking_rows()])
        return ranking + html_table(MATRIX_TITLE, self.matrix_rows())


def tournament(
    scenario: ScenarioLike,
    players: Sequence[Player] | Mapping[str, Player],
    *,
    games: int = 200,
    seed: int = 0,
    threads: int | None = None,
    cluster: Any = None,
    progress: Progress | None = None,
) -> Tournament:
    """Play `games` between every two players, rounded up so that each has each end equally often.

    A mapping gives the players names of your own.
    """
    scenario, policies = load_scenario(scenario), _named(players)
    pairs = list(combinations(policies, 2))
    check_whole_number("games", games, 1, MAX_GAMES // len(pairs) // ENDS * ENDS)
    check_whole_number("seed", seed, 0, MAX_SEED)
    arena, numbers = build_arena(scenario), np.arange(both_ends(games))
    pairings = [Pairing(arena, policies[ours], policies[theirs]) for ours, theirs in pairs]
    with open_runner(threads, cluster) as runner:
        played = runner.play([pairing.batch(seed, numbers, swap_ends=True) for pairing in pairings], progress)
    matches = [
        replace(result_of(pairing, seed, outcomes), players=pair)
        for pair, pairing, outcomes in zip(pairs, pairings, played, strict=True)
    ]
    return Tournament(scenario.name, tuple(policies), len(numbers), int(seed), matches)


def both_ends(games: int) -> int:
    """The fewest games, no fewer than these, in which two players have each end equally often."""
    return games + games % ENDS


def _named(players: Sequence[Player] | Mapping[str, Player]) -> dict[str, Policy]:
    """A name that is taken gains a number."""
    if isinstance(players, str) or not isinstance(players, Collection):
        raise InputError(f"players: must be a list of players, not {brief(players)}")
    if not FEWEST_PLAYERS <= len(players) <= MOST_PLAYERS:
        raise InputError(f"players: give from {FEWEST_PLAYERS} to {MOST_PLAYERS}, not {len(players)}")
    if isinstance(players, Mapping):
        labelled = [(str(label), load_player(player)) for label, player in players.items()]
    else:
        labelled = [(policy.name, policy) for policy in map(load_player, players)]
    named: dict[str, Policy] = {}
    for label, policy in labelled:
        names = (label if number == 1 else f"{label} ({number})" for number in count(1))
        named[next(name for name in names if name not in named)] = policy
    return named


def _as_text(name: str) -> str:
    name = printable(name)
    return f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name
