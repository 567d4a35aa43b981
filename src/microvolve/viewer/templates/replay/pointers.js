// The mouse and fingers, on the battlefield, the minimap and the timeline.

const ZOOM_A_WHEEL_PX = 0.002;
const SLIP_PX = { mouse: 6, touch: 14 }; // a pointer that ends no further from where it began has clicked
const PICK_PX = { mouse: 14, touch: 26 };
const DOUBLE_CLICK_MILLISECONDS = 400;
const FRESH_CROSS_FRAMES = 48; // an older cross cannot be picked through a unit that stands on it

const allowance = (table, event) => table[event.pointerType] ?? table.mouse;
const pointOf = (event) => [event.offsetX, event.offsetY];

/** The living unit, or the dead one's cross, that an event points at. */
function unitAt(game, event) {
  const place = game.view.toMap(pointOf(event));
  const standing = game.living.filter(isShown);
  const covered = standing.some((unit) => apart(unit.place, place) < unit.kind.radius);
  const fallen = fallenIn(game).filter((unit) => !covered || game.framesSince(unit.end) < FRESH_CROSS_FRAMES);
  const distance = (unit) => apart(unit.place, place) - unit.kind.radius / 2;
  const near = [...fallen, ...standing].filter((unit) => distance(unit) < unit.kind.radius / 2 + allowance(PICK_PX, event) / game.view.scale);
  return near.sort((one, other) => distance(one) - distance(other))[0] ?? null;
}

/** Name what a mouse is over. */
function showTip(event, unit, text) {
  const tip = byId("tip");
  event.target.style.cursor = unit ? "pointer" : "";
  tip.hidden = !unit || event.pointerType === "touch";
  if (tip.hidden) return;
  Object.assign(tip, { textContent: text(unit), className: SIDES[unit.player] });
  tip.style.left = `${clamp(event.clientX + 12, 0, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${event.clientY - 34}px`;
}

const obituary = (unit) => (unit.killer ? `${unit.name}, killed by ${unit.killer.name}` : `${unit.name} died`);

/** One pointer clicks or drags, and two pinch. */
function bindField(game) {
  const [{ canvas, view }, held] = [game, new Map()];
  let [start, dragging, lastClick] = [null, false, null];
  const middle = () => [0, 1].map((axis) => [...held.values()].reduce((sum, point) => sum + point[axis], 0) / held.size);
  on(canvas, "pointerdown", (event) => {
    [start, dragging] = [pointOf(event), held.size > 0];
    held.set(event.pointerId, start);
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    showTip(event, !held.size && unitAt(game, event), (unit) => (unit.dead ? obituary(unit) : unit.name));
    if (!held.has(event.pointerId)) return;
    dragging ||= apart(start, pointOf(event)) > allowance(SLIP_PX, event);
    if (!dragging) return;
    const [before, spread] = [middle(), held.size > 1 && apart(...held.values())];
    held.set(event.pointerId, pointOf(event));
    view.pan(...middle().map((after, axis) => before[axis] - after));
    if (spread) view.zoom(apart(...held.values()) / spread, view.toMap(middle()));
    redraw();
  });
  on(canvas, "pointerup", (event) => {
    if (!held.delete(event.pointerId) || dragging) return;
    const again = event.timeStamp - lastClick?.time < DOUBLE_CLICK_MILLISECONDS && apart(lastClick.start, start) < allowance(SLIP_PX, event);
    if (!(again && state.chosen)) choose(unitAt(game, event));
    lastClick = { time: event.timeStamp, start };
  });
  on(canvas, "pointercancel", (event) => held.delete(event.pointerId));
  canvas.addEventListener("pointerleave", showTip);
  const zoom = (event) => {
    if (embedded && !event.ctrlKey) return;
    event.preventDefault();
    view.zoom(Math.exp(-event.deltaY * ZOOM_A_WHEEL_PX), view.toMap(pointOf(event)));
  };
  on(canvas, "wheel", zoom);
}

function bindMinimap({ minimap, view }) {
  const look = (event) => {
    if (!event.buttons) return;
    view.lookAt(...pointOf(event).map((length) => (length * map.size[0]) / minimap.clientWidth));
    redraw();
  };
  minimap.addEventListener("pointerdown", look);
  minimap.addEventListener("pointermove", look);
}

/** The slider scrubs. A click on a death's mark goes to that death. */
function bindTimeline() {
  const slider = byId("scrubber");
  let pressed = null;
  on(slider, "input", () => seek(Number(slider.value)));
  on(slider, "pointerdown", (event) => (pressed = event));
  on(slider, "click", (event) => {
    const clicked = pressed && Math.abs(pressed.offsetX - event.offsetX) <= allowance(SLIP_PX, pressed);
    const unit = clicked && deathAt(pointOf(pressed), allowance(SLIP_PX, pressed));
    if (unit) showDeath(unit);
  });
  slider.addEventListener("pointermove", (event) => showTip(event, !event.buttons && deathAt(pointOf(event), SLIP_PX.mouse), obituary));
  slider.addEventListener("pointerleave", showTip);
}
