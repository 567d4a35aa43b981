"""What is true of each unit on each frame.

A controller names its rule when it gives a command, and may then say nothing for a long time. Where events have
overtaken the rule, a replay says what the unit is really doing, and shows the rule under that.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from microvolve.engine.model.abilities import CARRIED, DISABLED
from microvolve.engine.view.world import ATTACK, ATTACK_MOVE, GUARD, HOLD, MOVE, NOBODY, PATROL, USE
from microvolve.games.batch import Pairing
from microvolve.viewer.replay.recording import Recording
from microvolve.viewer.replay.sampler import TOO_FAR, TOO_NEAR, Whole

ACTIVITIES = (
    None,  # the rule's own words are true
    "riding in {subject}",
    "disabled: it can do nothing",
    "tending {subject}, by its own choice",
    "too near to fire at {subject}, at {gap} px",
    "waiting for {subject}, at {gap} px, to come in range",
    "closing on {subject} at {gap} px, not yet in range",
    "attacking {subject} at {gap} px, by its own choice",
    "waiting for a new order, as {subject} is dead",
    "idle: its last order is over",
    "loaded again, and still on its last order",
    "carrying on, after using an ability",
)
BY_RULE, RIDING, HELPLESS, TENDING, BLIND_SPOT, WAITING, CLOSING, SELF_CHOSEN, SUBJECT_DEAD, IDLE, LOADED, USED = range(
    len(ACTIVITIES)
)
RELOADING_WORDS = "reloading"  # a rule that says so holds only until the unit is loaded
USING_WORDS = "using an ability"  # and this only while the unit has that order


class Reasons(NamedTuple):
    """By [sample, unit]."""

    activity: Whole  # an index in ACTIVITIES
    about: Whole  # the unit that the words name
    gap: Whole  # to that unit


def true_reasons(recording: Recording, pairing: Pairing) -> Reasons:
    columns = recording.columns
    subject, order, commanded = columns["subject"], columns["order"], columns["command_order"]
    latency, since_rule = pairing.arena.scenario.file.latency, recording.frames[:, None] - columns["rule_frame"]
    arrived = recording.frames[:, None] - columns["command_frame"] > latency
    told_to_attack = (commanded == ATTACK) & (columns["aim"] == columns["command_target"])
    self_chosen = ~told_to_attack & arrived & (order != MOVE)
    aiming = (columns["aim"] != NOBODY) & (told_to_attack | self_chosen)
    stands = (order == HOLD) | np.array([kind.top_speed == 0 for kind in pairing.arena.kinds])[columns["type"]]
    named = (subject >= 0) & (subject < subject.shape[1])
    unbidden = (order == USE) & (commanded != USE) & (columns["target"] != NOBODY) & arrived
    cases = {
        RIDING: (columns["status"] & CARRIED != 0) & (columns["aim"] == NOBODY),
        HELPLESS: columns["status"] & DISABLED != 0,
        TENDING: unbidden,
        BLIND_SPOT: aiming & (columns["aim_range"] == TOO_NEAR),
        WAITING: aiming & (columns["aim_range"] == TOO_FAR) & stands,
        CLOSING: aiming & (columns["aim_range"] == TOO_FAR),
        SELF_CHOSEN: aiming & self_chosen,
        SUBJECT_DEAD: named & ~np.take_along_axis(recording.alive, subject * named, axis=1),
        IDLE: arrived & (order == GUARD) & np.isin(commanded, (MOVE, ATTACK, ATTACK_MOVE, PATROL, USE)),
        LOADED: _claims(recording, pairing, RELOADING_WORDS) & (columns["cooldown"] == 0),
        USED: _claims(recording, pairing, USING_WORDS) & (order != USE) & (since_rule > latency),
    }
    activity = np.select(list(cases.values()), list(cases), BY_RULE).astype(np.int32) * recording.alive
    about_aim = np.isin(activity, (BLIND_SPOT, WAITING, CLOSING, SELF_CHOSEN))
    others = columns["aim"], columns["carrier"], columns["target"], subject
    about = np.select([about_aim, activity == RIDING, activity == TENDING, named], others, NOBODY)
    return Reasons(activity, about, np.where(about_aim, columns["aim_gap"], columns["gap"]))


def _claims(recording: Recording, pairing: Pairing, words: str) -> NDArray[np.bool_]:
    """Where the rule has these words."""
    claims = np.zeros_like(recording.alive)
    for player, policy in enumerate((pairing.ours, pairing.theirs)):
        rules = [number for number, rule in enumerate(policy.controller.all_reasons) if words in rule]
        claims |= (recording.columns["player"] == player) & np.isin(recording.columns["reason"], rules)
    return claims
