"""The recordings from OpenBW, and their set-ups as scenarios and players."""

import json
from functools import cache
from pathlib import Path

import microvolve as mv
from microvolve.engine.view.world import ATTACK, MOVE, NOBODY
from microvolve.games.fight import pair
from microvolve.games.match import bot_for

FOLDER = Path(__file__).parent.parent / "recordings"
TILE_PX = 32
CHASE_TILES, CHASE_FRAMES = (192, 192), 600
PLAYER_NAMES = {
    "attack_move": "advance",
    "best": "bayesian",
    "sample": "bayesian-sample",
    "heuristic": "bayesian-heuristic",
}
OUR_CONTROLLERS = {*PLAYER_NAMES, "guard", "advance", "attack_closest", "ecsl", "ualbertabot", "nova"}


@cache
def recording(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def _group(kind, owner, x, y, heading, more=()):
    empty = {"ammo": 0} if kind in ("Reaver", "Carrier") else {}
    return {"type": kind, "at": [x, y], "heading": heading} | empty | dict(more)


def scenario(units, *, tiles=(64, 64), border=0, upgrades=(), **keys):
    """`units` are rows of [type, owner, x, y, heading], with any more keys last. `upgrades` may be by owner."""
    sides = [
        {
            "upgrades": list(upgrades[side] if upgrades and not isinstance(upgrades[0], str) else upgrades),
            "units": [_group(*row) for row in units if row[1] == side],
        }
        for side in (0, 1)
    ]
    ground = {"size": [TILE_PX * count for count in tiles], "border": border}
    return mv.Scenario({"map": ground, "ours": sides[0], "theirs": sides[1], **keys})


def script_name(script):
    return script if isinstance(script, str) else script["name"]


def player(script):
    name = script_name(script)
    parameters = {} if isinstance(script, str) else {key: value for key, value in script.items() if key != "name"}
    return mv.Policy(PLAYER_NAMES.get(name, name), parameters)


def play_scripted(entry, games, jitter):
    """Play an entry of fights.json or kiting.json."""
    tiles = entry.get("map_tiles", (64, 64))
    fight = scenario(entry["units"], tiles=tiles, latency=0, jitter=jitter, max_frames=entry["max_frames"])
    return mv.fight(fight, *map(player, entry["scripts"]), games=games, seed=1)


def ability_fight(entry):
    keys = {"upgrades": entry["upgrades"], "latency": 0, "jitter": 2, "max_frames": entry["max_frames"]}
    return scenario(entry["units"], counts="armed", **keys)


def play_matchup(entry, games):
    """Play an entry of controllers.json."""
    start = entry["start"]
    fight = scenario(
        start["units"],
        tiles=start["map_tiles"],
        border=TILE_PX * start["wall_tiles"],
        upgrades=["singularity-charge"] if start["upgrades"] else [],
        latency=entry["latency"],
        **{key: start[key] for key in ("jitter", "max_frames", "swap_ends")},
    )
    players = [f"ecsl:{entry['genome']['hex']}" if name == "ecsl" else player(name) for name in entry["controllers"]]
    return mv.fight(fight, *players, games=games, seed=1)


def give_command(match, unit, order, x=0, y=0, target=NOBODY, ability=NOBODY):
    """As the unit's controller would on this frame."""
    squad = bot_for.python(match, match.game.world.units[unit].side).squad
    member = squad.members[unit]
    command, member.command_frame = member.command, match.game.world.frame
    command.order, command.target, command.x, command.y, command.ability = order, target, x, y, ability
    squad.commanded[squad.commanded_count] = unit
    squad.commanded_count += 1


def chase_shots(entry, games):
    """The chaser's mean shots in an entry of chases.json."""
    fight = scenario(entry["units"], tiles=CHASE_TILES, upgrades=entry["upgrades"], latency=0, jitter=2)
    pairing, shots = pair(fight, "guard", "guard"), 0
    match = pairing.new_match()
    for number in range(games):
        batch = pairing.batch(1, [number])
        batch.play(match, frames=0)
        give_command(match, 0, MOVE, *entry["goal"])
        give_command(match, 1, ATTACK, target=0)
        shots += batch.play_on(match, CHASE_FRAMES)["theirs"]["shots"][0]
    return shots / games


def play_champion(entry, games):
    """Play an entry of transfer.json or champions.json."""
    fight = scenario(entry["units"], upgrades=entry["upgrades"], latency=2, jitter=4, max_frames=2500)
    return mv.fight(fight, mv.Policy.from_dict(entry["policy"]), entry["opponent"], games=games, seed=1)


def balanced_fights():
    return [entry for entry in recording("fights")["fights"] if entry["group"] != "named"]


def our_matchups():
    return [entry for entry in recording("controllers")["matchups"] if OUR_CONTROLLERS.issuperset(entry["controllers"])]
