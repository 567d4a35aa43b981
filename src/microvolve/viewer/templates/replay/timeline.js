// The scrubber's track, and under it each side's health, with a tick for each death.

const TRACK_PX = 4;
const CHART_TOP_PX = 17;

function drawTimeline() {
  const canvas = byId("health");
  const [brush, width, height] = [penFor(canvas), canvas.clientWidth, canvas.clientHeight];
  brush.fillStyle = colours.ground;
  brush.fillRect(0, CHART_TOP_PX - 3, width, height);
  brush.fillStyle = colours.wall;
  brush.fillRect(0, TRACK_PX, width, TRACK_PX);
  game.health.forEach((health, player) => {
    const most = health.reduce((one, other) => Math.max(one, other));
    const yOf = (sample) => height - 1 - ((height - 1 - CHART_TOP_PX) * health[sample]) / most;
    Object.assign(brush, { strokeStyle: colours.players[player], fillStyle: colours.players[player], lineWidth: 1.5 });
    brush.beginPath();
    for (let x = 0; x <= width; x++) brush.lineTo(x, yOf(Math.round((x / width) * lastSample)));
    brush.stroke();
    for (const { lifetime } of units.filter((unit) => unit.player === player && unit.lifetime <= lastSample)) {
      brush.fillRect((lifetime / lastSample) * (width - 2), TRACK_PX, 2, TRACK_PX);
    }
  });
}

function showTime() {
  const { sample } = state;
  const seconds = Math.floor(frames[sample] / game.frames_a_second);
  const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  byId("clock").textContent = `${clock} · frame ${frames[sample]} / ${frames[lastSample]}`;
  Object.assign(byId("scrubber"), { max: lastSample, value: sample, ariaValueText: `frame ${frames[sample]}` });
  byId("playhead").style.left = `${(100 * state.time) / lastSample}%`;
  byId("verdict").hidden = sample < lastSample;
  game.living.forEach((living, player) => (byId(`${SIDES[player]}-living`).textContent = `${living[sample]} / ${living[0]}`));
}
