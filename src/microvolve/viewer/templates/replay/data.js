// Reading the game that `scene.py` wrote into the page.

const NOBODY = -1;
const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const counted = (number) => number.toLocaleString("en");

/** The inverse of `pack` in `packing.py`. */
async function unpack({ packed, width, lag }) {
  const text = atob(packed);
  const deflated = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) deflated[index] = text.charCodeAt(index);
  const stream = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = planes.length / width;
  const values = new { 1: Int8Array, 2: Int16Array, 4: Int32Array }[width](count);
  for (let index = 0; index < count; index++) {
    let difference = 0;
    for (let plane = 0; plane < width; plane++) difference |= planes[plane * count + index] << (8 * plane);
    values[index] = index < lag ? difference : difference + values[index - lag];
  }
  return values;
}

async function unpackAll(value) {
  if (value === null || typeof value !== "object") return value;
  if ("packed" in value) return unpack(value);
  await Promise.all(Object.keys(value).map(async (key) => (value[key] = await unpackAll(value[key]))));
  return value;
}

/** The first index from `low` up to `high` at which a sorted array holds at least this value; else `high`. */
function firstAtLeast(sorted, value, low = 0, high = sorted.length) {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The value at a fractional index. */
function between(values, index) {
  const whole = Math.floor(index);
  return index === whole ? values[whole] : values[whole] + (values[whole + 1] - values[whole]) * (index - whole);
}

const game = await unpackAll(JSON.parse(byId("game").textContent));
const { colours, frames } = game;
const lastSample = frames.length - 1;
const framesASample = frames[1] - frames[0];
const SIDES = ["ours", "theirs"];

const columnsOf = (id) =>
  Object.fromEntries(
    Object.entries(game.columns).map(([name, all]) => [name, all.subarray(id * frames.length, (id + 1) * frames.length)]),
  );

/** Each has a property for every column, which holds its values by sample; but its player and kind are the present ones. */
const units = game.lifetimes.map((lifetime, id) => {
  const columns = columnsOf(id);
  const born = Math.max(columns.alive.indexOf(1), 0);
  return {
    ...columns,
    id,
    lifetime,
    get player() {
      return columns.player[Math.max(state.sample, born)];
    },
    get colour() {
      return colours.players[this.player];
    },
    get kind() {
      return game.kinds[columns.type[Math.max(state.sample, born)]];
    },
  };
});
const nameOf = (unit) => `${unit.kind.name} #${unit.id}`;
const placeOf = (unit, time) => [between(unit.x, time), between(unit.y, time)];

/** What is being shown. `time` counts samples, and lies between two only during play. */
const state = {
  time: 0,
  playing: false,
  chosen: null,
  get sample() {
    return Math.floor(this.time);
  },
};
const isAlive = (unit) => unit.alive[state.sample] === 1;
