"""A recorded game with all that is needed to draw it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from microvolve.engine.model.objective import FAILED, MET
from microvolve.engine.view.world import HOLD, NOBODY, USE
from microvolve.games.batch import Pairing
from microvolve.scenario.loading import SIDE_LABELS
from microvolve.viewer.labels import short_name
from microvolve.viewer.replay.camera import track_action
from microvolve.viewer.replay.lives import Life, lives_of
from microvolve.viewer.replay.recording import Recording
from microvolve.viewer.replay.sampler import Whole
from microvolve.viewer.spells import SpellLook, spell_looks

FRAMES_A_SECOND = 24  # the game's fastest setting, at which people play
TRAIL_FRAMES, SHOT_FRAMES, DEATH_FRAMES = 30, 8, 16
VERDICTS = ("Ours win", "Theirs win", "Draw", "Out of time")  # by result


@dataclass(frozen=True)
class Scene:
    pairing: Pairing
    recording: Recording
    our_name: str

    @property
    def names(self) -> list[str]:
        """Our player's and theirs."""
        return [short_name(self.our_name), short_name(self.pairing.theirs.name)]

    @property
    def verdict(self) -> str:
        return VERDICTS[int(self.recording.outcome["result"][0])]

    @property
    def ending(self) -> str:
        """How and when the game came to its verdict."""
        outcome, causes = self.recording.outcome[0], []
        for label in SIDE_LABELS:
            if outcome[label]["arrival_frame"]:
                causes.append(f"{label} reached their goal")
            if outcome[label]["objective"] == MET:
                causes.append(f"{label} met their objective")
            if outcome[label]["objective"] == FAILED:
                causes.append(f"{label} lost what they had to protect")
            if not outcome[label]["survivors"]:
                causes.append(f"the last of {label} fell")
        return f"{' and '.join(causes) or 'the limit came'} on frame {outcome['frames']}".capitalize()

    @cached_property
    def camera(self) -> NDArray[np.float64]:
        return track_action(self.recording)

    @cached_property
    def spells(self) -> list[SpellLook]:
        return spell_looks(self.pairing.arena)

    @cached_property
    def partners(self) -> Whole:
        """By [sample, unit]: the unit that it is mending or being mended by, or NOBODY."""
        columns, mending = self.recording.columns, [look.tech for look in self.spells if look.mends]
        menders = np.array([kind.ability("mend") is not None for kind in self.pairing.arena.kinds])[columns["type"]]
        cases = [(columns["order"] == USE) & np.isin(columns["ability"], mending), (columns["order"] == HOLD) & menders]
        return np.select(cases, [columns["target"], columns["patient"]], NOBODY)

    @cached_property
    def lives(self) -> list[Life]:
        return lives_of(self.recording)
