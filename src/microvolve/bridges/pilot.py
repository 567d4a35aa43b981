"""A player for somebody else's bot: unit states in and orders out, once a frame."""

import logging
import os
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from microvolve import limits
from microvolve.bridges.live import cockpit, moment
from microvolve.bridges.live.checks import LARGEST, MAX_LIVE_LATENCY
from microvolve.bridges.live.field import Field
from microvolve.bridges.live.missions import take_scenario
from microvolve.bridges.live.records import Directive, Sighting
from microvolve.bridges.live.states import AbilityOrder, Order, Packer, SpellState, UnitState
from microvolve.bridges.setting import open_model, whole_pair
from microvolve.compiler import compile_together, records
from microvolve.controllers.bot import programs_of
from microvolve.controllers.definition import blame_own_code
from microvolve.controllers.players import Player, load_player
from microvolve.controllers.policy import Policy
from microvolve.engine.model.roster import new_roster, set_level, set_upgrades
from microvolve.engine.view.world import World
from microvolve.errors import check_whole_number
from microvolve.files import as_text
from microvolve.names import choose
from microvolve.scenario.loading import Scenario, ScenarioLike, load_scenario
from microvolve.scenario.schema import TASKS

__all__ = ["Pilot", "SpellState", "UnitState"]

USUAL_LATENCY = 2
MOST_ORDERS = 2 * limits.MAX_SIDE_UNITS  # on one frame: an instant one and another for each unit

_log = logging.getLogger("microvolve")


class Pilot:
    """Plays one squad through one match, with the same compiled controller as the simulator.

    `walkable` is BWAPI's grid of 8 px cells, by [x, y]; without it the map is open. `heights` is 0, 1 or 2 for each
    32 px tile, by [x, y]; without it the map is flat. `obstacles` are the neutral buildings and resources, each as
    left, top, right and bottom. A `scenario` gives own types, upgrades, objectives and goals, and is the default for
    the map, the fog and the latency. `corner` is where its top left corner lies on the map.

    With the same `seed`, `game` and states, the orders are those that the simulator's first side gives in that game.
    """

    def __init__(
        self,
        player: Player,
        map_size: tuple[int, int] | None = None,
        *,
        walkable: ArrayLike | None = None,
        heights: ArrayLike | None = None,
        obstacles: ArrayLike = (),
        scenario: ScenarioLike | None = None,
        corner: tuple[int, int] = (0, 0),
        fog: bool | None = None,
        latency: int | None = None,
        seed: int = 0,
        game: int = 0,
    ) -> None:
        self._scenario = given = None if scenario is None else load_scenario(scenario)
        self._field = Field.of(map_size, walkable, heights, obstacles, given)
        latency = (given.file.latency if given else USUAL_LATENCY) if latency is None else latency
        check_whole_number("latency", latency, 0, MAX_LIVE_LATENCY)
        corner = whole_pair("corner", corner, 0, (limits.MAX_MAP_PX - 1,) * 2)
        check_whole_number("seed", seed, 0, limits.MAX_SEED)
        check_whole_number("game", game, 0, limits.MAX_SEED)
        self.policy, self.roster = load_player(player), new_roster(given.own_types if given else None)
        controllers = self.policy.controller, *self.policy.controller.delegates
        programs = [each for one in controllers for each in programs_of(one, (), rules=True, own_rules=True).values()]
        compile_together([cockpit.step, cockpit.begin, cockpit.set_goal, set_level, *programs])
        terrain, model = self._field.terrain, None
        if self.policy.controller.make_plan:
            model = open_model(self.roster, terrain)
            model.latency = min(latency, limits.MAX_LATENCY)
        self.cockpit = cockpit.new_cockpit(self.policy, self.roster, self._field.size, terrain.view, model)
        if given:
            take_scenario(self.cockpit, given, corner)
        cockpit.begin(self.cockpit, latency, bool(given and given.file.fog if fog is None else fog), seed, game)
        if not game and (warning := latency_warning(self.policy, given, latency)):
            _log.warning(warning)
        self._packer, self._directives = Packer(self.roster), records(Directive, MOST_ORDERS)
        self._no_spells, self._sightings = self._packer.spells(()), (records(Sighting, 0),) * 2

    @property
    def world(self) -> World:
        """What the controller saw on the last frame. `id_of` translates its ids."""
        return self.cockpit.view.world

    @property
    def left_alone(self) -> set[str]:
        """The names of the types met so far that microvolve does not model. Such units are ignored."""
        return self._packer.left_alone

    def id_of(self, slot: int) -> Hashable:
        slots, ids = self.cockpit.view.slots, self._packer.ids
        if not 0 <= slot < slots.count:
            return None
        return ids[slots.ids[slot]] if ids else int(slots.ids[slot])

    def tally(self, side: int) -> tuple[int, int]:
        """The attacks that a side (0 is ours) has been seen to start, and the damage seen on its units."""
        return int(self.cockpit.view.shots[side]), int(self.cockpit.view.damage_taken[side])

    def set_upgrades(self, ours: Iterable[str] = (), theirs: Iterable[str] = ()) -> None:
        """Replace both sides' upgrades and techs, which are named as in a scenario."""
        for side, upgrades in enumerate((ours, theirs)):
            set_upgrades(self.roster, side, [upgrades] if isinstance(upgrades, str) else upgrades)

    def set_goal(self, goal: tuple[int, int], task: str = "fight") -> None:
        """Send the squad to a point, to "fight", "move" or "scout". By default it fights towards the first enemies."""
        x, y = whole_pair("goal", goal, 0, (self._field.size[0] - 1, self._field.size[1] - 1))
        cockpit.set_goal(self.cockpit, x, y, TASKS.index(choose("task", task, TASKS)))

    def step(
        self,
        frame: int,
        ours: Iterable[UnitState],
        theirs: Iterable[UnitState],
        spells: Iterable[SpellState] = (),
        most_orders: int = MOST_ORDERS,
    ) -> list[Order | AbilityOrder]:
        """Take the squad and the enemies, and return the orders that have changed. Call it every frame.

        Orders beyond `most_orders` are returned on later frames, if they still stand.
        """
        check_whole_number("most_orders", most_orders, 0, LARGEST)
        packer = self._packer
        sides = packer.units(0, ours), packer.units(1, theirs)
        return packer.orders(self.step_records(frame, *sides, packer.spells(spells) if spells else None, most_orders))

    def step_records(self, frame: int, ours: Any, theirs: Any, spells: Any, most_orders: int) -> Any:
        """Like `step`, with arrays of the records in `live/records.py`. The result holds until the next call."""
        check_whole_number("frame", frame, int(self.world.frame) + 1, LARGEST)
        spells, room = self._no_spells if spells is None else spells, self._directives[:most_orders]
        with blame_own_code(self.policy.controller):
            count = cockpit.step(self.cockpit, frame, ours, theirs, spells, room)
        if count < 0:
            raise self._packer.error(-count, self.cockpit.view.complaint, (ours, theirs))
        self._sightings = ours, theirs
        return room[:count]

    def to_scenario(self, margin: int | None = moment.MARGIN_PX) -> Scenario:
        """The units of the last step, with the ground within `margin` px of them, or with None the whole map."""
        if margin is not None:
            check_whole_number("margin", margin, 0, limits.MAX_MAP_PX)
        kept = self._scenario.file.model_dump(include=_KEPT_KEYS, exclude_defaults=True) if self._scenario else {}
        table = moment.moment_as_table(self.roster, self._field, self._sightings, margin)
        rules = {"latency": min(int(self.world.latency), limits.MAX_LATENCY), "fog": bool(self.world.foggy)}
        return Scenario(kept | table | rules, f"frame {self.world.frame}")

    def save_scenario(
        self, path: str | os.PathLike[str], margin: int | None = moment.MARGIN_PX, force: bool = False
    ) -> None:
        """Write `to_scenario` to a TOML file, with its terrain in a text file beside it."""
        moment.save_scenario(self.to_scenario(margin), Path(as_text("path", path)), force)


_KEPT_KEYS = {"unit_types", "abilities", "counts"}


def latency_warning(policy: Policy, scenario: Scenario | None, latency: int) -> str | None:
    """A policy's timings are tuned to the latency of the fights that it was evolved on."""
    if latency > limits.MAX_LATENCY:
        return f"the game's latency is {latency} frames, and no player can be evolved for over {limits.MAX_LATENCY}"
    evolved_for = policy.origin.get("latencies") or ([scenario.file.latency] if scenario and policy.origin else [])
    if not isinstance(evolved_for, list) or not evolved_for or latency in evolved_for:
        return None
    frames = " and ".join(f"{each!r:.8}" for each in evolved_for[: limits.MAX_LATENCY])
    remedy = f"evolve it with latency = {latency}"
    return f"the game's latency is {latency} frames, and the player's fights had {frames}; {remedy}"
