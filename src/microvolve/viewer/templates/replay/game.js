// A recorded game and its units, and the moment that the page shows.

/** One unit, from its birth to its death. Its fields hold for the moment shown, or the nearest in its life. */
class Unit {
  constructor(game, [slot, born, end, killerSlot]) {
    Object.assign(this, { game, slot, born, end, killerSlot, offset: slot * game.frames.length });
    this.moveTo(born);
  }

  read(column, sample = this.sample) {
    return this.game.columns[column][this.offset + sample];
  }

  placeAt(time) {
    const index = this.offset + clamp(time, this.born, this.end - 1);
    return [between(this.game.columns.x, index), between(this.game.columns.y, index)];
  }

  moveTo(time) {
    this.sample = clamp(Math.floor(time), this.born, this.end - 1);
    this.alive = this.sample === Math.floor(time);
    this.dead = time >= this.end;
    this.place = this.placeAt(time);
    this.kind = kinds[this.read("type")];
    this.player = this.read("player");
    this.status = this.read("status");
    this.colour = colours.players[this.player];
  }

  /** The sample of its life that is about this many frames before its present one. */
  sampleBefore(frames) {
    return Math.max(this.sample - Math.ceil(frames / this.game.stride), this.born);
  }

  /** The unit that a column names, if any. */
  named(column, sample = this.sample) {
    return this.game.unitIn(this.read(column, sample), sample);
  }

  get name() {
    return `${this.kind.name} #${this.slot}`;
  }

  get killer() {
    return this.game.unitIn(this.killerSlot, this.end - 1);
  }

  get deathFrame() {
    return this.game.frames[this.end];
  }

  /** Where its last command sent it, if anywhere. */
  get destination() {
    const order = replay.order_names[this.read("command_order")];
    return ["move", "attack-move", "patrol"].includes(order) ? [this.read("command_x"), this.read("command_y")] : null;
  }

  weaponAgainst(other) {
    return this.kind.weapons[other.kind.flyer ? "air" : "ground"];
  }
}

/** `time` counts samples, and lies between two only during play. */
class Game {
  constructor(data, pane) {
    Object.assign(this, data, { pane, canvas: pane.querySelector("canvas") });
    this.lastSample = this.frames.length - 1;
    this.lastFrame = this.frames[this.lastSample];
    this.stride = this.frames[1] - this.frames[0];
    this.units = this.lives.map((life) => new Unit(this, life));
    this.slots = [];
    for (const unit of this.units) (this.slots[unit.slot] ??= []).push(unit);
    this.deaths = this.units.filter((unit) => unit.end <= this.lastSample && !unit.kind.launched);
  }

  /** A game that is over stays on its last frame. */
  moveTo(frame, playing) {
    const sample = this.sampleAt(frame);
    const share = playing && sample < this.lastSample ? (frame - this.frames[sample]) / (this.frames[sample + 1] - this.frames[sample]) : 0;
    Object.assign(this, { sample, time: sample + share, frame: this.frames[sample] });
    for (const unit of this.units) unit.moveTo(this.time);
    this.living = this.units.filter((unit) => unit.alive);
  }

  sampleAt(frame) {
    return firstAtLeast(this.frames, Math.floor(frame) + 1) - 1;
  }

  framesSince(sample) {
    return between(this.frames, this.time) - this.frames[sample];
  }

  /** The unit that has this slot on a sample, or else the last that had it, or else the first that will. */
  unitIn(slot, sample = this.sample) {
    const units = this.slots[slot];
    return units?.findLast((unit) => unit.born <= sample) ?? units?.[0];
  }
}

/** The replay's own game comes last, after any that is beside it. */
const games = replay.games.map((data, number) => new Game(data, document.querySelectorAll(".pane")[number]));
const ownGame = games.at(-1);
const lastFrame = Math.max(...games.map((game) => game.lastFrame));
const framesAStep = Math.max(...games.map((game) => game.stride));

const state = {
  frame: 0, // a fraction during play
  playing: false,
  chosen: null,

  /** The game that the panel and the keys are about. */
  get game() {
    return this.chosen?.game ?? ownGame;
  },
};
