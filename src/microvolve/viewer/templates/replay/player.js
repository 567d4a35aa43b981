// The clock, the buttons and the keys, and the start of everything.

const ZOOM_STEP = 1.4;
const PAN_STEP_PX = 80;
const LONGEST_TICK_SECONDS = 0.25; // so that a hidden tab does not skip ahead
const PANEL_MILLISECONDS = 125; // between its changes while a crowd plays, which leaves more time for the battlefield

let lastTick = null;
let panelDue = 0;
let drawPending = false;

function tick(now) {
  drawPending = false;
  if (state.playing) {
    const seconds = Math.min((now - (lastTick ?? now)) / 1000, LONGEST_TICK_SECONDS);
    state.frame = Math.min(state.frame + seconds * replay.frames_a_second * byId("speed").value, lastFrame);
    state.playing = state.frame < lastFrame;
  }
  lastTick = state.playing ? now : null;
  showFields();
  if (!state.playing || now >= panelDue) {
    showPanel();
    panelDue = ownGame.living.length > CROWD ? now + PANEL_MILLISECONDS : 0;
  }
  if (state.playing) redraw();
}

function redraw() {
  if (!drawPending) requestAnimationFrame(tick);
  drawPending = true;
}

function showFields() {
  moveGames();
  for (const game of games) {
    game.view.follow();
    drawField(game);
  }
}

function showPanel() {
  games.forEach(drawMinimap);
  showTime();
  showUnit();
  showArmies();
  showOverlayKeys();
  setAttribute(byId("play"), "aria-label", state.playing ? "Pause" : "Play");
  setAttribute(byId("follow"), "aria-pressed", views.every((view) => view.following));
  writeAddress();
}

function measureCanvases() {
  for (const { view, canvas } of games) Object.assign(view, { width: canvas.clientWidth || 1, height: canvas.clientHeight || 1 });
}

/** Handle an event and show what it changed. */
function on(target, type, action) {
  const handle = (event) => {
    action(event);
    panelDue = 0;
    redraw();
  };
  target.addEventListener(type, handle, { passive: false });
}

const keys = new Map();

function bind(button, names, action) {
  if (button) on(button, "click", action);
  for (const name of names) keys.set(name, action);
}

function toggleFollowing() {
  const following = !views.every((view) => view.following);
  for (const view of views) view.setFollowing(following);
}

function bindControls() {
  const everyView = (action) => () => views.forEach(action);
  bind(byId("play"), [" ", "k"], playOrPause);
  bind(byId("back"), ["arrowleft"], (event) => step(-1, event));
  bind(byId("forward"), ["arrowright"], (event) => step(1, event));
  bind(byId("previous-death"), [","], () => showNextDeath(-1));
  bind(byId("next-death"), ["."], () => showNextDeath(1));
  bind(byId("zoom-in"), ["+", "="], everyView((view) => view.zoom(ZOOM_STEP)));
  bind(byId("zoom-out"), ["-"], everyView((view) => view.zoom(1 / ZOOM_STEP)));
  bind(byId("whole-map"), ["0"], everyView((view) => view.showWholeMap()));
  bind(byId("follow"), ["f"], toggleFollowing);
  bind(byId("deselect"), ["escape"], () => choose(null));
  bind(byId("copy"), [], copyLink);
  bind(null, ["home"], () => seek(0));
  bind(null, ["end"], () => seek(lastFrame));
  bind(null, ["["], () => changeSpeed(-1));
  bind(null, ["]"], () => changeSpeed(1));
  bind(null, ["n"], () => chooseNext(1));
  bind(null, ["p"], () => chooseNext(-1));
  for (const [name, [dx, dy]] of Object.entries({ w: [0, -1], a: [-1, 0], s: [0, 1], d: [1, 0] })) {
    bind(null, [name], everyView((view) => view.pan(dx * PAN_STEP_PX, dy * PAN_STEP_PX)));
  }
  switches.forEach((each, index) => {
    each.button = element("button", { id: `switch-${each.id}`, className: "switch", title: `${each.name} (${index + 1})` }, each.name);
    byId("switches").append(each.button);
    bind(each.button, [`${index + 1}`], () => flip(each));
  });
  byId("previous-death").disabled = byId("next-death").disabled = !deaths.length;
  // A button that was clicked gives up the focus, or Space would press it again.
  on(document, "click", (event) => event.detail && event.target.closest("button")?.blur());
  on(document, "keydown", (event) => {
    const action = keys.get(event.key.toLowerCase());
    const pressesButton = event.key === " " && event.target.matches("button");
    if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    byId("link").blur();
    action(event);
  });
}

SIDES.forEach((side, player) => document.documentElement.style.setProperty(`--${side}`, colours.players[player]));
bindControls();
games.forEach(bindField);
games.forEach(bindMinimap);
bindTimeline();
showKey();
measureCanvases();
bindAddress();
new ResizeObserver(drawTimeline).observe(byId("health"));
new ResizeObserver(() => {
  measureCanvases();
  redraw();
}).observe(ownGame.canvas);
showFields();
showPanel();
byId("notice").hidden = true;
