// The clock, and everything that the viewer can do.

const ZOOM_STEP = 1.4;
const ZOOM_A_WHEEL_PX = 0.002;
const PAN_STEP_PX = 80;
const DRAG_PX = 4; // a pointer that moves less has clicked
const PICK_PX = 14;
const LONGEST_TICK_SECONDS = 0.25; // so that a hidden tab does not skip ahead
const embedded = Boolean(document.querySelector(".embedded"));

let lastTick = null;
let drawPending = false;

function tick(now) {
  drawPending = false;
  if (state.playing) {
    const seconds = Math.min((now - (lastTick ?? now)) / 1000, LONGEST_TICK_SECONDS);
    state.time = Math.min(state.time + (seconds * game.frames_a_second * byId("speed").value) / framesASample, lastSample);
    state.playing = state.time < lastSample;
  }
  lastTick = state.playing ? now : null;
  show();
  if (state.playing) redraw();
}

function redraw() {
  if (!drawPending) requestAnimationFrame(tick);
  drawPending = true;
}

function show() {
  showTime();
  showUnit();
  byId("play").ariaLabel = state.playing ? "Pause" : "Play";
  byId("follow").ariaPressed = view.following;
  for (const layer of layers) layer.button.ariaPressed = layer.on;
  Object.assign(view, { width: field.clientWidth || 1, height: field.clientHeight || 1 });
  view.follow();
  drawField(layers);
}

function seek(sample) {
  Object.assign(state, { playing: false, time: clamp(sample, 0, lastSample) });
}

function playOrPause() {
  if (state.playing) seek(state.sample);
  else Object.assign(state, { playing: true, time: state.time < lastSample ? state.time : 0 });
}

function step(direction, event) {
  seek(state.sample + direction * (event.shiftKey ? Math.ceil(game.frames_a_second / framesASample) : 1));
}

function changeSpeed(steps) {
  const menu = byId("speed");
  menu.selectedIndex = clamp(menu.selectedIndex + steps, 0, menu.length - 1);
}

function chooseNext(direction) {
  const living = units.filter((unit) => isAlive(unit) || unit === state.chosen).sort((one, other) => one.player - other.player);
  const index = state.chosen ? living.indexOf(state.chosen) + direction : Math.min(direction, 0);
  state.chosen = living.at(index % living.length) ?? null;
}

function unitAt(screenX, screenY) {
  const [x, y] = view.toMap(screenX, screenY);
  let [nearest, least] = [null, PICK_PX / view.scale];
  for (const unit of units.filter(isAlive)) {
    const [unitX, unitY] = placeOf(unit, state.time);
    const distance = Math.hypot(unitX - x, unitY - y) - unit.kind.radius;
    if (distance < least) [nearest, least] = [unit, distance];
  }
  return nearest;
}

/** Handle an event and show what it changed. */
function on(target, type, action) {
  const handle = (event) => {
    action(event);
    redraw();
  };
  target.addEventListener(type, handle, { passive: false });
}

const keys = {};

function bind(button, names, action) {
  if (button) on(button, "click", action);
  for (const name of names) keys[name] = action;
}

function bindControls() {
  bind(byId("play"), [" ", "k"], playOrPause);
  bind(byId("back"), ["arrowleft"], (event) => step(-1, event));
  bind(byId("forward"), ["arrowright"], (event) => step(1, event));
  bind(byId("zoom-in"), ["+", "="], () => view.zoom(ZOOM_STEP));
  bind(byId("zoom-out"), ["-"], () => view.zoom(1 / ZOOM_STEP));
  bind(byId("whole-map"), ["0"], () => view.showWholeMap());
  bind(byId("follow"), ["f"], () => view.toggleFollowing());
  bind(byId("deselect"), ["escape"], () => (state.chosen = null));
  bind(null, ["home"], () => seek(0));
  bind(null, ["end"], () => seek(lastSample));
  bind(null, ["["], () => changeSpeed(-1));
  bind(null, ["]"], () => changeSpeed(1));
  bind(null, ["n"], () => chooseNext(1));
  bind(null, ["p"], () => chooseNext(-1));
  for (const [name, [dx, dy]] of Object.entries({ w: [0, -1], a: [-1, 0], s: [0, 1], d: [1, 0] })) {
    bind(null, [name], () => view.pan(dx * PAN_STEP_PX, dy * PAN_STEP_PX));
  }
  layers.forEach((layer, index) => {
    layer.button = Object.assign(element("button", layer.name), { className: "switch", title: `${layer.name} (${index + 1})` });
    byId("switches").append(layer.button);
    bind(layer.button, [`${index + 1}`], () => (layer.on = !layer.on));
  });
  on(byId("scrubber"), "input", (event) => seek(Number(event.target.value)));
  // A button that was clicked gives up the focus, or Space would press it again.
  on(document, "click", (event) => event.detail && event.target.closest("button")?.blur());
  on(document, "keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    const pressesButton = event.key === " " && event.target.matches("button");
    if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
}

/** One pointer clicks or drags, and two pinch. */
function bindPointers() {
  const held = new Map();
  let travelled = 0;
  const spread = () => {
    const [one, other] = held.values();
    return Math.hypot(one.offsetX - other.offsetX, one.offsetY - other.offsetY) || 1;
  };
  const hold = ({ pointerId, offsetX, offsetY }) => held.set(pointerId, { offsetX, offsetY });
  on(field, "pointerdown", (event) => {
    travelled = held.size ? Infinity : 0;
    hold(event);
    field.setPointerCapture(event.pointerId);
  });
  field.addEventListener("pointermove", (event) => {
    const before = held.get(event.pointerId);
    field.style.cursor = !before && unitAt(event.offsetX, event.offsetY) ? "pointer" : "";
    if (!before) return;
    const [dx, dy] = [before.offsetX - event.offsetX, before.offsetY - event.offsetY];
    const oldSpread = held.size > 1 && spread();
    hold(event);
    travelled += Math.hypot(dx, dy);
    if (oldSpread) view.zoom(spread() / oldSpread);
    else if (travelled > DRAG_PX) view.pan(dx, dy);
    redraw();
  });
  on(field, "pointerup", (event) => {
    if (held.delete(event.pointerId) && travelled <= DRAG_PX) state.chosen = unitAt(event.offsetX, event.offsetY);
  });
  on(field, "pointercancel", (event) => held.delete(event.pointerId));
  on(field, "wheel", (event) => {
    if (embedded && !event.ctrlKey) return;
    event.preventDefault();
    view.zoom(Math.exp(-event.deltaY * ZOOM_A_WHEEL_PX), event.offsetX, event.offsetY);
  });
}

/** An address that ends in #frame=300&unit=2 opens there, paused. */
function begin() {
  const asked = new URLSearchParams(location.hash.slice(1));
  state.chosen = units[Number.parseInt(asked.get("unit"))] ?? null;
  if (asked.has("frame")) seek(firstAtLeast(frames, Number(asked.get("frame"))));
  else if (embedded) seek(game.shots.sample[0] ?? 0);
  else state.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

const shared = { ours: colours.players[0], theirs: colours.players[1], health: colours.health, shields: colours.shields, cooldown: colours.cooldown };
for (const [name, colour] of Object.entries(shared)) document.documentElement.style.setProperty(`--${name}`, colour);
showLegend();
bindControls();
bindPointers();
begin();
on(window, "hashchange", begin);
new ResizeObserver(drawTimeline).observe(byId("health"));
new ResizeObserver(redraw).observe(field);
show();
byId("notice").hidden = true;
