"""Games packed to travel to another process, and how they are played there.

Scenarios and policies go as the tables that their files hold, and a user's controller as its text.
"""

import json
import pickle
import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from microvolve import __version__
from microvolve.compiler.cache import fingerprint
from microvolve.controllers.definition import OwnSource
from microvolve.controllers.own.loading import build_controller
from microvolve.controllers.policy import Policy
from microvolve.controllers.registry import BUILT_IN_NAMES, built_in_controller
from microvolve.engine import RULES_VERSION
from microvolve.engine.arena import Arena, build_arena
from microvolve.errors import InputError
from microvolve.games.batch import Batch, Pairing
from microvolve.games.loop import ScheduledGame
from microvolve.scenario.loading import Scenario

CACHED_ARENAS, CACHED_PAIRINGS = 64, 256

_SOURCES = [file for kind in ("py", "toml") for file in Path(__file__).parents[1].rglob(f"*.{kind}")]
IDENTITY = f"microvolve {__version__}, rules {RULES_VERSION}, code {fingerprint(*_SOURCES)}"
"""Processes with the same identity play the same games alike."""

_unpacking = threading.Lock()


class PackedPolicy(NamedTuple):
    table: str
    source: OwnSource | None


class PackedPairing(NamedTuple):
    scenario: str
    ours: PackedPolicy
    theirs: PackedPolicy


def pack_pairing(pairing: Pairing) -> PackedPairing:
    scenario = json.dumps(pairing.arena.scenario.to_dict())
    return PackedPairing(scenario, _pack_policy(pairing.ours), _pack_policy(pairing.theirs))


def pack(pieces: Sequence[tuple[PackedPairing, Batch, slice]]) -> bytes:
    """Some of the games of each batch, with only the rows of values that they use."""
    contents = []
    for packed, batch, games in pieces:
        schedule, pairing = batch.schedule[games].copy(), batch.pairing
        players = {"ours": pairing.ours, "theirs": pairing.theirs}
        used = [schedule[side][:, None] + np.arange(1 + len(policy.by_type)) for side, policy in players.items()]
        rows = np.unique(np.hstack(used))
        for side in players:
            schedule[side] = np.searchsorted(rows, schedule[side])
        contents.append((packed, batch.values[rows], int(batch.seed), schedule.tobytes()))
    return pickle.dumps(contents)


def play_parcel(parcel: bytes) -> tuple[list[bytes], float]:
    """Return each piece's outcomes, and the seconds spent on the games alone."""
    outcomes, seconds = [], 0.0
    for packed, values, seed, schedule in pickle.loads(parcel):
        with _unpacking:
            pairing = unpack_pairing(packed)
        started = time.perf_counter()
        outcomes.append(
            Batch(pairing, values, seed, np.frombuffer(bytearray(schedule), ScheduledGame.dtype)).play().tobytes()
        )
        seconds += time.perf_counter() - started
    return outcomes, seconds


def _pack_policy(policy: Policy) -> PackedPolicy:
    controller = policy.controller
    is_built_in = controller.name in BUILT_IN_NAMES and controller == built_in_controller(controller.name)
    if not (is_built_in or controller.source):
        raise InputError(f"cluster: {controller.name} cannot be sent to workers; load it from a file, as FILE.py:NAME")
    return PackedPolicy(json.dumps(policy.to_dict()), controller.source)


def _unpack_policy(packed: PackedPolicy) -> Policy:
    controller = build_controller(packed.source) if packed.source else None
    return Policy.from_dict(json.loads(packed.table), controller=controller)


@lru_cache(CACHED_ARENAS)
def _unpack_arena(text: str) -> Arena:
    return build_arena(Scenario(json.loads(text)))


@lru_cache(CACHED_PAIRINGS)
def unpack_pairing(packed: PackedPairing) -> Pairing:
    pairing = Pairing(_unpack_arena(packed.scenario), _unpack_policy(packed.ours), _unpack_policy(packed.theirs))
    pairing.batch(0, []).play()  # compiles whatever is needed, once
    return pairing
