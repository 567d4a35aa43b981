"""A game in which the test gives the commands, set up as the recordings were."""

import microvolve as mv
from benchmarks import recorded
from microvolve.engine import world as rules
from microvolve.engine.state import slots
from microvolve.games.fight import pair
from microvolve.games.loop import Table
from microvolve.scenario.catalogue import find_unit

_TABLE = Table.new()


def at_gap(left, right, gap):
    """The offset in x between two centres that leaves this gap."""
    return find_unit(left).box[2] + 1 + gap + find_unit(right).box[0]


class Stage:
    """`units` are rows of [type, owner, x, y, heading], owner 0's first. Passive ones neither fight nor flee."""

    def __init__(self, units, passive=(), players=("guard", "guard"), **keys):
        keys = {"latency": 0, "jitter": 0, "max_frames": 100_000} | keys
        self.pairing = pair(units if isinstance(units, mv.Scenario) else recorded.scenario(units, **keys), *players)
        self.passive, self.game = passive, _TABLE.game
        self.world = self.game.world
        self.begin(0)

    def begin(self, number):
        self.batch = self.pairing.batch(1, [number])
        self.outcome = self.batch.play(_TABLE, frames=0)[0]
        self.units = list(self.world.units[: self.world.sides[1].end])
        self.bodies, self.minds = (list(slots(self.game)[part][: len(self.units)]) for part in ("body", "mind"))
        for number in self.passive:
            kind = self.world.types[self.units[number].type]
            kind.acquisition = 0
            self.units[number].order = rules.HOLD
            self.minds[number].think_frame = self.minds[number].turret_scan_frame = 10**9
            self.units[number].cooldown = 10**9
        return self

    @property
    def frame(self):
        return int(self.world.frame)

    def command(self, number, order, x=0, y=0, target=rules.NOBODY):
        squad = self.game.squads[self.units[number].side]
        command = squad.members[number].command
        command.order, command.target, command.x, command.y = order, target, x, y
        squad.commanded[squad.commanded_count] = number
        squad.commanded_count += 1

    def move(self, number, x, y):
        self.command(number, rules.MOVE, x, y)

    def attack(self, number, target):
        self.command(number, rules.ATTACK, target=target)

    def step(self, frames=1):
        self.outcome = self.batch.play_on(_TABLE, frames)[0]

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
        return body.fine_x / rules.FINE, body.fine_y / rules.FINE

    def losses(self, number, frames, shields=0):
        """[(frame, hp lost, shields lost)] from now on, with the unit healed before each frame."""
        mind, kind, lost = self.minds[number], self.world.types[self.units[number].type], []
        for _ in range(frames):
            kind.regenerates = False
            kind.hp, kind.shields = 10_000, shields
            mind.fine_hp, mind.fine_shields = kind.hp * rules.FINE, shields * rules.FINE
            self.step()
            if self.units[number].hurt_frame == self.frame:
                lost.append((self.frame, kind.hp - mind.fine_hp / rules.FINE, shields - mind.fine_shields / rules.FINE))
        return lost
