// What the viewer can do to the moment that is shown.

const deaths = games.flatMap((game) => game.deaths).sort((one, other) => one.deathFrame - other.deathFrame);

function moveGames() {
  for (const game of games) game.moveTo(state.frame, state.playing);
}

/** Pause on a frame. A long game has only some, so this takes the last one at or before it. */
function seek(frame) {
  const frames = games.map((game) => game.frames[game.sampleAt(clamp(frame, 0, lastFrame))]);
  Object.assign(state, { playing: false, frame: Math.max(...frames) });
  moveGames();
}

function playOrPause() {
  if (state.playing) seek(state.frame);
  else Object.assign(state, { playing: true, frame: state.frame < lastFrame ? state.frame : 0 });
}

function step(direction, event) {
  seek(Math.floor(state.frame) + direction * Math.max(framesAStep, event.shiftKey ? replay.frames_a_second : 1));
}

function changeSpeed(steps) {
  const menu = byId("speed");
  menu.selectedIndex = clamp(menu.selectedIndex + steps, 0, menu.length - 1);
}

/** Choose a unit, or null for none, without moving the picture. */
function choose(unit) {
  state.chosen = unit;
  for (const view of views) view.holdStill();
}

/** Choose a unit, and bring it to the middle. */
function goTo(unit) {
  choose(unit);
  const { view } = unit.game;
  if (view.following) view.setFollowing(true);
  else view.lookAt(...unit.place);
}

/** The item after or before one, going round; from none, the first or last. */
function neighbour(items, item, direction) {
  const index = items.includes(item) ? items.indexOf(item) + direction : Math.min(direction, 0);
  return items.at(index % items.length);
}

function chooseNext(direction) {
  const units = state.game.units.filter((unit) => unit.alive || unit === state.chosen);
  const next = neighbour(units.sort((one, other) => one.player - other.player), state.chosen, direction);
  if (next) goTo(next);
}

function showDeath(unit) {
  seek(unit.deathFrame);
  goTo(unit);
}

/** Deaths on one frame are visited one by one. */
function showNextDeath(direction) {
  const onOne = state.chosen?.deathFrame === state.frame;
  const later = deaths.find((unit) => unit.deathFrame > state.frame);
  const earlier = deaths.findLast((unit) => unit.deathFrame <= state.frame);
  const next = onOne ? deaths[deaths.indexOf(state.chosen) + direction] : direction > 0 ? later : earlier;
  if (next) showDeath(next);
}
