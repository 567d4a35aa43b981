"""The stages of a frame that are compiled programs of their own, so that a fight without them never waits for them."""

from microvolve.compiler import call_routine, inlined
from microvolve.engine.state.game import Game

# The moments at which they are called. AFTER_A_SHOT is for one that has just added a spell, which acts at once.
AT_THE_START, IN_EACH_FRAME, AFTER_A_SHOT = range(3)


@inlined
def run_stages(game: Game, moment: int) -> None:
    """Spells see by the last frame's light, and units then think by this one's."""
    if game.model.abilities_address:
        call_routine(game.model.abilities_address, (game, moment))
    if game.model.fog_address and moment != AFTER_A_SHOT:
        call_routine(game.model.fog_address, (game, moment))


@inlined
def keep_score(game: Game, moment: int) -> None:
    """Of the sides' objectives, once all else has happened."""
    if game.model.objectives_address:
        call_routine(game.model.objectives_address, (game, moment))
