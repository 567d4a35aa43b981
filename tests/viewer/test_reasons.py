"""What a replay says of a unit is true on the frame that shows it, whoever plays."""

import numpy as np
import pytest

import microvolve as mv
from microvolve.games.fight import pair
from microvolve.viewer.replay.reasons import ACTIVITIES, true_reasons
from tests.fixtures.scenarios import duel, group, side

SKIRMISH = duel(
    side(group("vulture", (400, 400), count=4), group("dragoon", (400, 560), count=3)),
    side(group("zealot", (900, 500), count=3), group("marine", (1000, 500), count=4)),
    max_frames=900,
)


@pytest.mark.parametrize("player", ["advance", "kite", "ecsl", "bayesian", "tactician", "nova", "no-overkill"])
def test_the_words_agree_with_the_frame(player):
    pairing, recording = pair(SKIRMISH, player, "advance"), mv.replay(SKIRMISH, player, "advance").recording
    told, columns, said = true_reasons(recording, pairing), recording.columns, set()
    for frame, unit in np.argwhere(recording.alive & (columns["reason"] >= 0)):
        rules = (pairing.ours, pairing.theirs)[recording.players[unit]].controller.all_reasons
        words = ACTIVITIES[told.activity[frame, unit]] or rules[columns["reason"][frame, unit]]
        reach = pairing.arena.kinds[columns["type"][frame, unit]].ground_weapon.range
        said.add(words)
        if "{subject}" in words:
            assert recording.alive[frame, told.about[frame, unit]] != ("is dead" in words), words
        if words.startswith(("attacking", "firing")):
            assert told.gap[frame, unit] <= reach, words
        if "not yet in range" in words:
            assert told.gap[frame, unit] > reach, words
        if "reloading" in words:
            assert columns["cooldown"][frame, unit] > 0, words
        if words.startswith("advancing"):
            assert columns["target"][frame, unit] < 0, words
    assert len(said) >= 3
