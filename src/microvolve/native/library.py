"""All that a library holds besides its code: a blueprint for each thing that it can make, and its messages."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from microvolve import limits
from microvolve.bridges.live.cockpit import Cockpit, new_cockpit
from microvolve.bridges.live.missions import take_scenario
from microvolve.bridges.live.records import Fault, Sighting
from microvolve.bridges.prediction.forecasting import LARGE, STAGES, WITH_ABILITIES, Forecaster, Troupe
from microvolve.bridges.prediction.staging import open_forecaster, open_stage, open_troupe, programs_for
from microvolve.bridges.setting import chart_terrain, open_model, size_of
from microvolve.compiler import Array, Grid, Handle, Int8, Link, Routine, linkable
from microvolve.controllers.bot import programs_of
from microvolve.controllers.policy import Policy
from microvolve.engine.model.roster import Roster, new_roster, set_upgrades
from microvolve.engine.state.game import Game
from microvolve.engine.terrain.walls import Terrain
from microvolve.engine.view.map_view import MapView
from microvolve.native.blueprints import Blueprint, build, draw_blueprint, put_on_map
from microvolve.native.codes import Refusal
from microvolve.native.comments import comments_of
from microvolve.native.holdings import Holdings
from microvolve.scenario.loading import Scenario

MAP_BLUEPRINT, PREDICTOR_BLUEPRINT, FIRST_PILOT_BLUEPRINT = range(3)
UNKNOWN_ERROR = "microvolve has no such error"


class Theatre(Handle):
    """A predictor. Its arrays go by the number of a stage."""

    forecaster: Forecaster
    stages: Annotated[Array[Game], STAGES]
    troupes: Annotated[Array[Troupe], STAGES]


class Library(Handle):
    """Each text is a row of bytes that ends in zeros. The last of a grid stands for any number that has none."""

    build_address: int
    put_on_map_address: int
    interface: int
    players: int  # that a predictor has
    least_width: int  # of a pilot's map
    least_height: int
    blueprints: Link[Array[Blueprint]]
    errors: Link[Grid[Int8]]  # by the negative of their codes
    fields: Link[Grid[Int8]]  # the names of a unit's
    holdings: Holdings


def programs_of_library(pilots: Sequence[Policy], predictors: Sequence[Policy]) -> list[Routine[..., Any]]:
    """Most of what its blueprints call, for `compile_together`."""
    engine = programs_for(predictors, LARGE | WITH_ABILITIES, walls=True) if predictors else []
    bots = [program for policy in pilots for program in programs_of(policy.controller, (), True, True).values()]
    return [*engine, *bots, build, put_on_map]


def new_library(pilots: Sequence[Policy], predictors: Sequence[Policy], scenario: Scenario | None) -> Library:
    """Call it while `for_export` is set. With no `predictors`, the library cannot predict."""
    library, largest = Library(), chart_terrain((limits.MAX_MAP_PX,) * 2)
    library.build_address, library.put_on_map_address = build.address, put_on_map.address
    library.players, library.blueprints = len(predictors), Blueprint.many(FIRST_PILOT_BLUEPRINT + len(pilots))
    if scenario and (any(scenario.objectives) or any(soldier.goal for soldier in scenario.armies[0])):
        library.least_width, library.least_height = scenario.ground.width, scenario.ground.height
    blank = Terrain()
    blank.view = MapView()
    draw_blueprint(library.blueprints[MAP_BLUEPRINT], blank)
    if predictors:
        draw_blueprint(library.blueprints[PREDICTOR_BLUEPRINT], _theatre(predictors, scenario, largest))
    for number, policy in enumerate(pilots, FIRST_PILOT_BLUEPRINT):
        draw_blueprint(library.blueprints[number], _cockpit(policy, scenario, largest))
    errors = {int(kind[name]): text for kind in (Fault, Refusal) for name, text in comments_of(kind).items()}
    library.errors = _texts([errors.get(code, UNKNOWN_ERROR) for code in range(max(errors) + 2)])
    library.fields = _texts([*(Sighting.dtype.names or ()), ""])
    return library


def _roster(scenario: Scenario | None) -> Roster:
    roster = new_roster(scenario.own_types if scenario else None)
    for side, table in enumerate((scenario.file.ours, scenario.file.theirs) if scenario else ()):
        set_upgrades(roster, side, table.upgrades)
    return roster


def _theatre(policies: Sequence[Policy], scenario: Scenario | None, terrain: Terrain) -> Theatre:
    """One edition of each controller serves small fights, large ones and pilots, which shortens the export."""
    theatre, roster = Theatre(), _roster(scenario)
    open_forecaster(theatre.forecaster, roster, terrain)
    for number in range(STAGES):
        open_stage(theatre.stages[number], roster, terrain, number, walls=True)
        open_troupe(theatre.troupes[number], policies, roster, theatre.stages[number])
    return theatre


def _cockpit(policy: Policy, scenario: Scenario | None, terrain: Terrain) -> Cockpit:
    roster = _roster(scenario)
    model = open_model(roster, terrain, walls=True) if policy.controller.make_plan else None
    cockpit = new_cockpit(policy, roster, size_of(terrain), terrain.view, model)
    if scenario:
        take_scenario(cockpit, scenario)
    return cockpit


def _texts(texts: list[str]) -> Any:
    rows = np.array([text.encode() for text in texts], f"S{max(map(len, texts)) + 1}")
    return linkable(rows.view(np.int8).reshape(len(texts), -1))
