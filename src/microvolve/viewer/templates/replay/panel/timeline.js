// The timeline: for each game a band, with a mark for each death above each side's health.

const TICK_PX = 9;
const TICKS_BAND_PX = 14;

function markDeathTick([x, y], colour) {
  fill(colour, 1, () => [[x - 3.5, y], [x + 3.5, y], [x, y + TICK_PX]].forEach((corner) => pen.lineTo(...corner)));
}

const markHealthLine = (points, colour) => stroke(colour, 1.5, 1, () => points.forEach((point) => pen.lineTo(...point)));

function bandOf(game) {
  const { clientWidth: width, clientHeight: height } = byId("health");
  return { top: (games.indexOf(game) * height) / games.length, height: height / games.length - 2, width };
}

function drawTimeline() {
  const canvas = byId("health");
  takePen(canvas, { width: canvas.clientWidth || 1, height: canvas.clientHeight || 1 });
  block(colours.void, 1, 0, 0, canvas.clientWidth, canvas.clientHeight);
  for (const game of games) {
    const { top, height, width } = bandOf(game);
    const end = (width * game.lastFrame) / lastFrame;
    block(colours.ground, 1, 0, top, end, height);
    game.health.forEach((health, player) => {
      const most = Math.max(...games.map((each) => each.health[player].reduce((one, other) => Math.max(one, other))));
      const yOf = (x) => top + height - 1 - ((height - TICKS_BAND_PX) * health[game.sampleAt(Math.round((x / width) * lastFrame))]) / most;
      markHealthLine(Array.from({ length: end + 1 }, (_, x) => [x, yOf(x)]), colours.players[player]);
    });
    for (const unit of game.deaths) {
      markDeathTick([(width * unit.deathFrame) / lastFrame, top + 2], colours.players[unit.read("player", unit.end - 1)]);
    }
  }
}

/** The unit whose death is marked within this reach of a point of the timeline. */
function deathAt([x, y], reach) {
  const game = games.findLast((each) => bandOf(each).top <= y) ?? games[0];
  const { top, width } = bandOf(game);
  const distance = (unit) => Math.abs((width * unit.deathFrame) / lastFrame - x);
  const near = y - top < TICK_PX + reach ? game.deaths.filter((unit) => distance(unit) <= reach) : [];
  return near.sort((one, other) => distance(one) - distance(other))[0];
}

function showTime() {
  const frame = Math.floor(state.frame);
  const seconds = Math.floor(frame / replay.frames_a_second);
  setText(byId("clock"), `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} · frame ${frame} / ${lastFrame}`);
  setAttribute(byId("scrubber"), "max", lastFrame);
  byId("scrubber").value = frame;
  byId("playhead").style.translate = `${(100 * state.frame) / lastFrame}%`;
  for (const { pane, tallies, counters, sample, lastSample } of games) {
    pane.querySelector(".verdict").toggleAttribute("hidden", sample < lastSample);
    pane.querySelectorAll(".tally b").forEach((node, player) => setText(node, `${tallies[player][sample]} / ${tallies[player][0]}`));
    pane.querySelectorAll(".counters li").forEach((node, number) => setText(node, counters[number].words.replace("{}", counters[number].counts[sample])));
  }
}
