"""Golden outcomes: a digest of some games for every player, with walls and abilities and without, small and large.

They change only with the rules. After raising `RULES_VERSION`, write them again with `python -m tests.engine.golden`.
"""

import hashlib
import json
from pathlib import Path

from microvolve.controllers.registry import CONTROLLER_NAMES
from microvolve.engine import RULES_VERSION
from microvolve.games.fight import pair
from tests.fixtures.scenarios import duel, group, side

FILE = Path(__file__).parents[1] / "fixtures" / "golden.json"
SEED, GAMES = 7, 4
FIGURES = ("units", "survivors", "full_health", "health", "worth_lost", "shots", "damage_taken", "arrival_frame")
WALLS = [[600, 200, 640, 480], [600, 560, 640, 900], [300, 700, 420, 760]]


def _mixed(times):
    ours = ("vulture", "mutalisk", "siege-tank", "marine", "firebat", "goliath")
    theirs = ("zealot", "dragoon", "zergling", "wraith", "archon", "hydralisk")
    return [
        side(
            *(
                group(kind, (x, 180 + 95 * row), count=[times, 2 * times], columns=2 * times, spacing=34, scatter=20)
                for row, kind in enumerate(kinds)
            ),
            upgrades=upgrades,
        )
        for kinds, x, upgrades in ((ours, 300, ["ion-thrusters"]), (theirs, 950, ["metabolic-boost"]))
    ]


_OPEN, _WALLED = {"size": [1280, 1024]}, {"size": [1280, 1024], "walls": WALLS}
FIGHTS = {
    "small": duel(*_mixed(1), map=_OPEN, rotation=20, swap_ends=True, max_frames=700),
    "small, walls": duel(*_mixed(1), map=_WALLED, latency=0, max_frames=700),
    "large": duel(*_mixed(5), map=_OPEN, latency=5, max_frames=500),
    "large, walls": duel(*_mixed(5), map=_WALLED, swap_ends=True, max_frames=500),
    "mission": duel(
        side(group("dragoon", (200, 500), count=6), group("vulture", (200, 300), task="scout"), goal=[1100, 800]),
        side(group("siege-tank-sieged", (900, 200)), group("photon-cannon", (800, 900)), group("scv", (750, 520))),
        map=_WALLED,
        max_frames=900,
    ),
    "abilities": duel(
        side(
            *(
                group(kind, (300, 200 + 80 * row), energy=150)
                for row, kind in enumerate(("medic", "ghost", "science-vessel"))
            ),
            *(group(kind, (380, 200 + 80 * row)) for row, kind in enumerate(("marine", "vulture", "siege-tank"))),
            group("bunker", (450, 520), cargo=["marine", "firebat"]),
            upgrades=["stim-packs", "spider-mines", "tank-siege-mode", "lockdown", "irradiate", "personnel-cloaking"],
        ),
        side(
            *(
                group(kind, (900, 300 + 80 * row))
                for row, kind in enumerate(("lurker", "reaver", "carrier", "zergling"))
            ),
            *(group(kind, (1000, 300 + 80 * row), energy=150) for row, kind in enumerate(("high-templar", "queen"))),
            upgrades=["psionic-storm", "spawn-broodlings"],
        ),
        map=_OPEN,
        fog=True,
        max_frames=600,
    ),
}
CASES = [(fight, player) for fight in FIGHTS for player in CONTROLLER_NAMES]


def _pairing(fight, player):
    """Each player meets the one after it in the list."""
    return pair(FIGHTS[fight], player, CONTROLLER_NAMES[(CONTROLLER_NAMES.index(player) + 1) % len(CONTROLLER_NAMES)])


def state_digest(fight, player, frames):
    """Of one game's whole State, for when there is no time to play it out."""
    pairing = _pairing(fight, player)
    match = pairing.new_match()
    pairing.batch(SEED, [0]).play(match, frames)
    return hashlib.sha256(match.game.state_bytes).hexdigest()[:12]


def digest(fight, player):
    outcomes = _pairing(fight, player).batch(SEED, range(GAMES)).play()
    columns = [outcomes["result"], outcomes["frames"]]
    columns += [outcomes[label][figure] for label in ("ours", "theirs") for figure in FIGURES]
    return hashlib.sha256(json.dumps([column.tolist() for column in columns]).encode()).hexdigest()[:12]


def stored():
    return json.loads(FILE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    digests = {fight: {player: digest(fight, player) for player in CONTROLLER_NAMES} for fight in FIGHTS}
    FILE.write_text(json.dumps({"rules_version": RULES_VERSION, "digests": digests}, indent=1) + "\n", encoding="utf-8")
