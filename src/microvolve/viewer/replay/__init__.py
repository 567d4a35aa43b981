"""One game of a fight, recorded and then drawn as a page or a GIF."""

from microvolve.viewer.replay.game import Replay, replay

__all__ = ["Replay", "replay"]
