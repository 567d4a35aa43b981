"""What a controller has in mind, read from its own memory or drawn by its own routines."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from microvolve.compiler import Grid, Int16, compiled, plain
from microvolve.controllers.built_in.bayesian import memory as bayesian
from microvolve.controllers.built_in.bayesian.model import FACTOR_NAMES
from microvolve.controllers.built_in.ecsl import control as ecsl
from microvolve.controllers.built_in.ecsl.genes import Genes
from microvolve.controllers.built_in.ecsl.influence import Influence, clear_influence, influence_at, update_influence
from microvolve.engine.state.views import view_of
from microvolve.engine.view.squad import Squad
from microvolve.engine.view.world import CELL_PX, NOBODY, World
from microvolve.games.batch import Pairing
from microvolve.games.match import Match
from microvolve.viewer.packing import pack

MAX_MAP_CELLS = 12_000_000  # over all of a replay's maps; beyond it, each map serves several samples
MAX_DECISIONS = 20_000
LOGARITHM_STEPS = 1000  # to a factor of ten, which keeps three digits of a probability
LEAST_PROBABILITY = 1e-30
STRONGEST_FORCE = 1e9


class Overlay:
    """Watches one player. `note_state` is called on a sample's frame, and `note_decisions` one step later."""

    def __init__(self, match: Match, player: int, frames: NDArray[np.int32]) -> None:
        self._player, self._frames = player, frames
        bot = match.bots[player]
        self._world, self._squad = view_of.python(match.game, bot.squad.side), bot.squad
        self._plan: Any = bot.plan
        self._first = int(bot.squad.leader)
        own = slice(self._first, int(self._world.sides[bot.squad.side].end))
        self._parameters, self._notes = plain(bot.parameters)[own], plain(bot.notes)[own]
        self._prepare()

    def note_state(self, sample: int) -> None:
        pass

    def note_decisions(self, sample: int) -> None:
        pass

    def document(self) -> dict[str, Any]:
        """For `templates/replay/overlays.js`."""
        return {"player": self._player, "first": self._first, "count": len(self._notes), **self._contents()}

    def _prepare(self) -> None:
        raise NotImplementedError

    def _contents(self) -> dict[str, Any]:
        raise NotImplementedError


@compiled
def _paint_influence(influence: Influence, world: World, squad: Squad, genes: Genes, cells: Grid[Int16]) -> None:
    if world.frame == 0:
        clear_influence(influence, world, genes)
    update_influence(influence, world, squad, genes)
    for row in range((world.height - 1) // CELL_PX + 1):
        for column in range((world.width - 1) // CELL_PX + 1):
            cells[row, column] = influence_at(influence, world, column, row)


class InfluenceOverlay(Overlay):
    """ECSL updates its map only when it reads it, so this keeps another, by the same routines."""

    def _prepare(self) -> None:
        self._influence = Influence.new()
        rows, columns = -(-self._world.height // CELL_PX), -(-self._world.width // CELL_PX)
        self.stride = int(-(-len(self._frames) * rows * columns // MAX_MAP_CELLS))
        self.maps = np.zeros((len(self._frames[:: self.stride]), rows, columns), np.int16)

    def note_state(self, sample: int) -> None:
        if sample % self.stride == 0:
            cells = self.maps[sample // self.stride]
            _paint_influence(self._influence, self._world, self._squad, self._parameters[0], cells)

    def _contents(self) -> dict[str, Any]:
        _, rows, columns = self.maps.shape
        return {
            "kind": "influence",
            "cell_px": CELL_PX,
            "rows": rows,
            "columns": columns,
            "stride": self.stride,
            "highest": int(self.maps.max()),
            "maps": pack(self.maps, lag=rows * columns),
        }


class ForcesOverlay(Overlay):
    """ECSL's gathering point, and the pull and push on each unit that is approaching it."""

    _PARTS = ("pull_x", "pull_y", "push_x", "push_y")

    def _prepare(self) -> None:
        self.points = np.full((2, len(self._frames)), NOBODY)
        self.forces = np.zeros((len(self._PARTS), len(self._notes), len(self._frames)), np.float32)

    def note_decisions(self, sample: int) -> None:
        plan = self._plan
        if plan.gathering_version and not plan.attacking:
            self.points[:, sample] = plan.gathering_x, plan.gathering_y
            forces = self._notes["forces"]
            fresh = forces["frame"] == self._frames[sample] + 1
            self.forces[:, :, sample] = [forces[part] * fresh for part in self._PARTS]

    def _contents(self) -> dict[str, Any]:
        forces = np.rint(self.forces.clip(-STRONGEST_FORCE, STRONGEST_FORCE))
        columns = dict(zip(("x", "y", *self._PARTS), (*self.points, *forces), strict=True))
        return {"kind": "forces", **{name: pack(column) for name, column in columns.items()}}


class DirectionsOverlay(Overlay):
    """The Bayesian model's decisions. In a large game, each unit's are kept only every so many frames."""

    def _prepare(self) -> None:
        self._spacing = max(len(self._notes) * int(self._frames[-1]) // MAX_DECISIONS, 1)
        self._due = np.ones(len(self._notes), np.int64)
        self._directions = self._notes["directions"]
        self._units, self._kept = [np.empty(0, np.intp)], [self._directions[:0]]

    def note_decisions(self, sample: int) -> None:
        made = self._directions["frame"]
        (units,) = np.nonzero(made >= self._due)
        if len(units):
            self._due[units] = made[units] + self._spacing
            self._units.append(units)
            self._kept.append(self._directions[units])

    @property
    def decisions(self) -> tuple[NDArray[np.intp], NDArray[Any]]:
        """Each one's unit and `Directions`, in order of unit and then of time."""
        units = np.concatenate(self._units) + self._first
        order = np.argsort(units, kind="stable")
        kept = np.frombuffer(b"".join(each.tobytes() for each in self._kept), self._directions.dtype)
        return units[order], kept[order]

    def _contents(self) -> dict[str, Any]:
        units, kept = self.decisions
        used = np.arange(kept["dx"].shape[1]) < kept["count"][:, None]
        weights = [kept["probability"][used], *(factor[used] for factor in kept["factors"].swapaxes(0, 1))]
        logarithms = np.rint(np.log10(np.maximum(weights, LEAST_PROBABILITY)) * LOGARITHM_STEPS)
        return {
            "kind": "directions",
            "names": ["probability", *FACTOR_NAMES],
            "logarithm_steps": LOGARITHM_STEPS,
            "unit": pack(units),
            "frame": pack(kept["frame"] - 1),
            "ends": pack(np.cumsum(kept["count"])),
            **{name: pack(kept[name]) for name in ("x", "y", "chosen")},
            **{name: pack(kept[name][used]) for name in ("dx", "dy")},
            "logarithms": [pack(row) for row in logarithms],
        }


def overlays_for(pairing: Pairing, match: Match, frames: NDArray[np.int32]) -> list[Overlay]:
    """A controller is known by its memory, so a user's that is built on one of ours gets the same overlays."""
    overlays: list[Overlay] = []
    for player, policy in enumerate((pairing.ours, pairing.theirs)):
        memory = policy.controller.record_types
        watched = match, player, frames
        if memory == [Genes, ecsl.Notes, ecsl.Plan]:
            overlays += [InfluenceOverlay(*watched), ForcesOverlay(*watched)]
        elif memory[1] is bayesian.Notes:
            overlays.append(DirectionsOverlay(*watched))
    return overlays
