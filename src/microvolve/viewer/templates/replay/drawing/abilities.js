// Spells, their zones on the ground, and what they have done to units. The marks come from `marks.toml`.

const { abilities, status: STATUS } = replay;
const STORM_TURN_FRAMES = 3;
const MENDING_FRAMES = 8;
const TARGET_PX = 24; // the reach of the mark of a spell that has no area
const HIGHEST_NAME_PX = 80; // above the point where a spell lands
const NAME_PX = [100, 14];

const has = (unit, name) => (unit.status & STATUS[name]) !== 0;
const abilityName = (tech) => abilities.find((ability) => ability.tech === tech)?.name;

/** A mark is stretched to a reach across and down. */
function markShape({ parts }, place, [across, down], angle = 0) {
  pen.save();
  pen.translate(...place);
  pen.scale(across, down);
  pen.rotate(angle);
  pen.globalAlpha = 1;
  for (const [colour, path] of pathsOf(parts)) {
    pen.fillStyle = colour;
    pen.fill(path);
  }
  pen.restore();
}

function markCasting(from, to, share) {
  stroke(colours.energy, 1.5, 0.7, () => line(from, to), [2, 3]);
  fill(colours.energy, 1, () => circle(partWay(from, to, share), 4 * px));
}

function markLanding([x, y], [across, down], round, age) {
  const trace = () => (round ? circle([x, y], across) : pen.roundRect(x - across, y - down, 2 * across, 2 * down, 8));
  fill(colours.energy, 0.2 * (1 - age), trace);
  stroke(colours.energy, 2, 1 - age, trace);
}

function markMending(from, [x, y]) {
  stroke(colours.healthy, 1.5, 0.8, () => line(from, [x, y]));
  stroke(colours.healthy, 3, 1, () => [[5, 0], [0, 5]].forEach(([dx, dy]) => line([x - dx * px, y - dy * px], [x + dx * px, y + dy * px])));
}

/** A pip for each passenger. */
function markPassengers([x, y], radius, count, colour) {
  const [pip, top] = [Math.max(4, 3 * px), y + 0.9 * radius];
  block(colours.void, 1, x - (count * 1.4 + 0.4) * pip / 2, top - 0.4 * pip, (count * 1.4 + 0.4) * pip, 1.8 * pip);
  for (let number = 0; number < count; number++) block(colour, 1, x + (1.4 * number - 0.7 * count + 0.2) * pip, top, pip, pip);
}

const castsAt = (game) => game.casts.filter((cast) => cast.frame <= game.frame && abilities[cast.ability].name);

function drawZones(game) {
  for (const cast of castsAt(game)) {
    const [{ zone, reach, round, lasts }, age] = [abilities[cast.ability], game.frame - cast.land_frame];
    if (zone && age >= 0 && age < lasts) markShape(zone, [cast.x, cast.y], reach, round ? 2 * Math.floor(age / STORM_TURN_FRAMES) : 0);
  }
}

/** A name moves up until it is clear of the others. */
function drawName(name, [x, y], colour, taken) {
  const [across, down] = NAME_PX.map((length) => length * px);
  while (taken.some((other) => Math.abs(other[0] - x) < across && Math.abs(other[1] - y) < 0.9 * down)) y -= down;
  label(name, [x, y], colour);
  taken.push([x, y]);
}

function drawCasts(game) {
  const named = [];
  for (const cast of castsAt(game)) {
    const [{ name, reach, round, zone }, from, to] = [abilities[cast.ability], [cast.from_x, cast.from_y], [cast.x, cast.y]];
    const age = (game.frame - cast.land_frame) / lasting.cast;
    if (age < 0) markCasting(from, to, (game.frame - cast.frame) / (cast.land_frame - cast.frame));
    if (age < 0 || age >= 1) continue;
    const area = reach[0] ? reach : [TARGET_PX, TARGET_PX];
    if (!zone) markLanding(to, area, round || !reach[0], age);
    if (age < 0.3) markCasting(from, to, 1);
    drawName(name, [to[0], to[1] - Math.min(area[1], HIGHEST_NAME_PX) - 9 * px], colours.players[cast.player], named);
  }
}

function drawEffects(unit) {
  const radius = radiusOf(unit.kind);
  for (const [bit, mark] of replay.effects) if (unit.status & bit) markShape(mark, unit.place, [radius, radius]);
}

/** A beam shows only while the patient gains by it. */
function drawMending(unit) {
  const other = unit.named("partner");
  if (!other.alive) return;
  const [mender, patient] = other.kind.turns || !other.kind.energy ? [unit, other] : [other, unit];
  const earlier = patient.sampleBefore(MENDING_FRAMES);
  if (["hp", "shields"].some((column) => patient.read(column) > patient.read(column, earlier))) markMending(mender.place, patient.place);
}

const passengersOf = (carrier) => carrier.game.living.filter((unit) => has(unit, "carried") && !unit.kind.launched && unit.read("carrier") === carrier.slot);

function drawAbilities(game, units) {
  for (const unit of units) {
    if (unit.status) drawEffects(unit);
    if (unit.read("partner") !== NOBODY) drawMending(unit);
    const count = unit.kind.room && passengersOf(unit).length;
    if (count) markPassengers(unit.place, radiusOf(unit.kind), count, colours.text);
  }
  drawCasts(game);
}
