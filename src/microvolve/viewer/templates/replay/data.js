// Reading the data that `page.py` wrote into the page.

const NOBODY = -1;
const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const counted = (number) => number.toLocaleString("en");
const apart = (one, other) => Math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2);
const SIDES = ["ours", "theirs"];

/** Strings become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Writing the same text again would still make the browser lay the page out. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function setAttribute(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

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

const replay = await unpackAll(JSON.parse(byId("replay").textContent));
const { colours, kinds, lasting, map } = replay;
