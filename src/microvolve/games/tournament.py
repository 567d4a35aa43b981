"""A round robin: every pair of players meets on games of its own, changing ends after each."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.controllers.players import Player, load_player
from microvolve.controllers.policy import Policy
from microvolve.engine import RULES_VERSION
from microvolve.engine.arena import build_arena
from microvolve.errors import InputError, brief, check_whole_number
from microvolve.games.batch import Pairing
from microvolve.games.fight import result_of
from microvolve.games.flat_tables import csv_text, table_of
from microvolve.games.loop import LOST, WON
from microvolve.games.notebook import html_table
from microvolve.games.results import FightResult
from microvolve.games.runners import Progress, open_runner
from microvolve.games.standings import ENDS, Endings, Scoreline, Standing, real_leads, scoreline_of
from microvolve.limits import MAX_GAMES, MAX_SEED
from microvolve.names import unused_name
from microvolve.scenario.loading import ScenarioLike, load_scenario

FEWEST_PLAYERS, MOST_PLAYERS = 2, 100
RANKING_HEADINGS = ("Rank", "Player", "Score", "95% interval", "Really ahead of", "Won", "Lost", "Drawn", "Timed out")
MATRIX_TITLE = "Win rate of the row against the column (95% interval)"
RANKING_NOTE = (
    "A win scores 1, a draw a half and a timeout nothing. "
    "A player is really ahead of another only if luck cannot explain the gap. Any other order may be luck."
)
MATRIX_NOTE = "A star marks a pair in which one player really wins more often than the other."
SEED_BITS = 48  # of a match's own seed, which any reader of JSON then keeps exact


@dataclass(frozen=True)
class Tournament:
    """`players` are in the order given. `matches` has each pair once, from the earlier player's side."""

    scenario: str
    players: tuple[str, ...]
    games: int  # for each pair
    seed: int
    matches: list[FightResult] = field(repr=False)

    @cached_property
    def tallies(self) -> dict[tuple[str, str], Scoreline]:
        """By player and opponent, both ways round."""
        pairs = permutations(enumerate(self.players), 2)
        return {(player, other): scoreline_of(self._endings[row, [column]]) for (row, player), (column, other) in pairs}

    def really_beats(self, player: str, opponent: str) -> bool:
        """Whether the player won more of their games than the opponent did, by more than luck explains."""
        return bool(self._leads[0][self.players.index(player), self.players.index(opponent)])

    def really_differ(self, player: str, opponent: str) -> bool:
        return self.really_beats(player, opponent) or self.really_beats(opponent, player)

    @property
    def win_rates(self) -> NDArray[np.float64]:
        """By [player, opponent], in the order of `players`. The diagonal is NaN."""
        return np.array(self._matrix("win_rate"), np.float64)

    @cached_property
    def ranking(self) -> list[Standing]:
        totals = [scoreline_of(np.delete(endings, row, axis=0)) for row, endings in enumerate(self._endings)]
        scores = np.array([total.score for total in totals])
        ranks, order = 1 + (scores[:, None] < scores).sum(axis=1), np.argsort(-scores, kind="stable")
        standings = []
        for row in order:
            last_in_doubt = ranks[~self._leads[1][row]].max()
            ahead_of = tuple(self.players[other] for other in order if ranks[other] > last_in_doubt)
            standings.append(
                Standing(**vars(totals[row]), player=self.players[row], rank=int(ranks[row]), ahead_of=ahead_of)
            )
        return standings

    def lead_of(self, standing: Standing) -> str:
        """The ranks that a player is really ahead of, in words."""
        if not standing.ahead_of:
            return "nobody"
        rank = self.ranking[-len(standing.ahead_of)].rank
        return f"rank {rank}" if rank == self.ranking[-1].rank else f"rank {rank} and below"

    @property
    def title(self) -> str:
        return f"{self.scenario}: {len(self.players)} players, {self.games:,} games a pair"

    def ranking_rows(self) -> list[list[str]]:
        """Under RANKING_HEADINGS, for people to read."""
        return [
            [str(each.rank), each.player, f"{each.score:.1%}", "{:.1%} to {:.1%}".format(*each.score_interval)]
            + [self.lead_of(each)]
            + [f"{number:,}" for number in (each.wins, each.losses, each.draws, each.timeouts)]
            for each in self.ranking
        ]

    def matrix_rows(self) -> list[list[str]]:
        """Headings, and then each player's win rate and its interval against each opponent, best player first."""

        def cell(player: str, other: str) -> str:
            if player == other:
                return "-"
            tally, star = self.tallies[player, other], "*" * self.really_differ(player, other)
            return "{:.0%} ({:.0%}-{:.0%})".format(tally.win_rate, *tally.win_rate_interval) + star

        ranked = [standing.player for standing in self.ranking]
        rows = [[player, *(cell(player, other) for other in ranked)] for player in ranked]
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
            "really_beats": self._leads[0].tolist(),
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
                names = {"rank": standing.rank, "player": standing.player, "opponent": opponent}
                source = {"scenario": self.scenario, "seed": self.seed, "rules_version": RULES_VERSION}
                real = {"real_difference": self.really_differ(standing.player, opponent)}
                rows.append(names | figures | source | real)
        return csv_text(table_of(rows))

    @cached_property
    def _endings(self) -> Endings:
        """By [player, opponent, game]. The diagonal means nothing."""
        endings = np.zeros((len(self.players), len(self.players), self.games), np.int8)
        for match in self.matches:
            (row, column), results = map(self.players.index, match.players), match.per_game["result"]
            endings[row, column] = results
            endings[column, row] = np.select([results == WON, results == LOST], [LOST, WON], results)
        return endings

    @cached_property
    def _leads(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        return real_leads(self._endings)

    def _matrix(self, name: str) -> list[list[Any]]:
        figures = {pair: tally.to_dict()[name] for pair, tally in self.tallies.items()}
        return [[figures.get((player, other)) for other in self.players] for player in self.players]

    def _repr_html_(self) -> str:
        ranking = html_table(self.title, [RANKING_HEADINGS, *self.ranking_rows()])
        return f"{ranking}<p>{RANKING_NOTE}</p>{html_table(MATRIX_TITLE, self.matrix_rows())}<p>{MATRIX_NOTE}</p>"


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

    A mapping gives the players names of your own. Each pair has a seed of its own, drawn from `seed`: if all
    played the same games, one game's luck would be counted once for every opponent.
    """
    scenario, policies = load_scenario(scenario).but(swap_ends=True), named_players(players)
    pairs = list(combinations(policies, 2))
    check_whole_number("games", games, 1, MAX_GAMES // len(pairs) // ENDS * ENDS)
    check_whole_number("seed", seed, 0, MAX_SEED)
    arena, numbers = build_arena(scenario), np.arange(both_ends(games))
    pairings = [Pairing(arena, policies[ours], policies[theirs]) for ours, theirs in pairs]
    draws = np.random.SeedSequence(int(seed)).generate_state(len(pairs), np.uint64)
    seeds = [draw % 2**SEED_BITS for draw in draws.tolist()]
    batches = [pairing.batch(own, numbers) for pairing, own in zip(pairings, seeds, strict=True)]
    with open_runner(threads, cluster) as runner:
        played = runner.play(batches, progress)
    matches = [
        replace(result_of(pairing, own, outcomes), players=pair)
        for pair, pairing, own, outcomes in zip(pairs, pairings, seeds, played, strict=True)
    ]
    return Tournament(scenario.name, tuple(policies), len(numbers), int(seed), matches)


def both_ends(games: int) -> int:
    """The fewest games, no fewer than these, in which two players have each end equally often."""
    return games + games % ENDS


def named_players(players: Sequence[Player] | Mapping[str, Player], fewest: int = FEWEST_PLAYERS) -> dict[str, Policy]:
    if isinstance(players, str) or not isinstance(players, Collection):
        raise InputError(f"players: must be a list of players, not {brief(players)}")
    if not fewest <= len(players) <= MOST_PLAYERS:
        raise InputError(f"players: give from {fewest} to {MOST_PLAYERS}, not {len(players)}")
    if isinstance(players, Mapping):
        labelled = [(str(label), load_player(player)) for label, player in players.items()]
    else:
        labelled = [(policy.name, policy) for policy in map(load_player, players)]
    named: dict[str, Policy] = {}
    for label, policy in labelled:
        named[unused_name(label, named)] = policy
    return named
