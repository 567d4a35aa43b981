"""A game in which the test gives the commands, set up as the recordings were."""

import microvolve as mv
from benchmarks import recorded
from microvolve.engine.arena import build_arena
from microvolve.engine.combat.regeneration import regenerate
from microvolve.engine.model.unit_types import FINE
from microvolve.engine.orders.commands import post_commands
from microvolve.engine.state.private import private_parts
from microvolve.engine.view.world import ATTACK, HOLD, MOVE, NOBODY
from microvolve.games.batch import Pairing
from microvolve.games.match import bot_for
from microvolve.scenario.catalogue import find_unit


def at_gap(left, right, gap):
    """The offset in x between two centres that leaves this gap."""
    return find_unit(left).box[2] + 1 + gap + find_unit(right).box[0]


class Stage:
    """`units` are rows of [type, owner, x, y, heading], owner 0's first. Passive ones neither fight nor flee."""

    def __init__(self, units, passive=(), players=("guard", "guard"), reserved_slots=0, conceals=False, **keys):
        keys = {"latency": 0, "jitter": 0, "max_frames": 100_000} | keys
        scenario = units if isinstance(units, mv.Scenario) else recorded.scenario(units, **keys)
        arena = build_arena(scenario, reserved_slots, conceals)
        self._types = arena.model.types
        arena.model.types = self._types.copy()  # which a test may change, until the next game
        self.pairing = Pairing(arena, *map(mv.load_player, players))
        self.passive, self.match = passive, self.pairing.new_match()
        self.game, self.world = self.match.game, self.match.game.world
        self.begin(0)

    def begin(self, number):
        self.world.types[:] = self._types
        self.batch = self.pairing.batch(1, [number])
        self.outcome = self.batch.play(self.match, frames=0)[0]
        self.units = list(self.world.units[: self.world.unit_count])
        self.bodies, self.minds, self.turrets = (
            list(private_parts(self.world.units)[part][: len(self.units)]) for part in ("body", "mind", "turret")
        )
        self.squads = [bot_for.python(self.match, side).squad for side in range(2)]
        for number in self.passive:
            kind = self.world.types[self.units[number].type]
            kind.acquisition = 0
            self.units[number].order = HOLD
            self.minds[number].think_frame = self.turrets[number].scan_frame = 10**9
            self.units[number].cooldown = 10**9
        return self

    @property
    def frame(self):
        return int(self.world.frame)

    def command(self, number, order, x=0, y=0, target=NOBODY, ability=NOBODY):
        recorded.give_command(self.match, number, order, x, y, target, ability)

    def deliver(self):
        """Send off the commands given so far, so that a unit can be given another on this frame."""
        for squad in self.squads:
            post_commands(self.game, squad)

    def exact_health(self, number):
        """Hit points and shields, with all regeneration up to this frame."""
        unit, mind = self.units[number], self.minds[number]
        if not unit.alive:
            return 0, 0
        regenerate(self.game, unit)
        return mind.fine_hp / FINE, mind.fine_shields / FINE

    def move(self, number, x, y):
        self.command(number, MOVE, x, y)

    def attack(self, number, target):
        self.command(number, ATTACK, target=target)

    def step(self, frames=1):
        self.outcome = self.batch.play_on(self.match, frames)[0]

    def until(self, condition, limit=400):
        """Return the frame on which the condition first holds, or None."""
        for _ in range(limit):
            self.step()
            if condition():
                return self.frame
        return None

    def until_shot(self, number, limit=400):
        return self.until(lambda: self.units[number].shot_frame == self.frame, limit)

    def position(self, number):
        body = self.bodies[number]
        return body.fine_x / FINE, body.fine_y / FINE

    def losses(self, number, frames, shields=0):
        """[(frame, hp lost, shields lost)] from now on, with the unit healed before each frame."""
        mind, kind, lost = self.minds[number], self.world.types[self.units[number].type], []
        for _ in range(frames):
            kind.regenerates = False
            kind.hp, kind.shields = 10_000, shields
            mind.fine_hp, mind.fine_shields = kind.hp * FINE, shields * FINE
            self.step()
            if self.units[number].hurt_frame == self.frame:
                lost.append((self.frame, kind.hp - mind.fine_hp / FINE, shields - mind.fine_shields / FINE))
        return lost
