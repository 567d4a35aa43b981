// The armies as they stand, and a key to every mark. Its pictures are drawn by the field's own functions.

const SWATCH_PX = [40, 28];
const [LEFT, MIDDLE, RIGHT] = [[6, 14], [20, 14], [33, 14]];
const OUR_COLOUR = colours.players[0];

function swatch(draw) {
  const canvas = element("canvas", { className: "swatch" });
  takePen(canvas, { width: SWATCH_PX[0], height: SWATCH_PX[1] });
  block(colours.ground, 1, 0, 0, ...SWATCH_PX);
  draw();
  return canvas;
}

const keyRow = (draw, ...text) => element("li", {}, swatch(draw), ...text);
const keyNote = (text) => element("li", { className: "note" }, text);
const keyScale = (steps) => element("li", { className: "scale" }, ...steps.map(([draw, text]) => element("span", {}, swatch(draw), text)));

/** Draw bodies at this radius, whatever their own. */
function drawIcons(bodies, radius, place = MIDDLE) {
  const zoom = radius / bodies[0].drawing.radius;
  pen.save();
  pen.translate(...place);
  pen.scale(zoom, zoom);
  px /= zoom;
  drawBodies(bodies);
  px *= zoom;
  pen.restore();
}

const iconOf = (drawing, player) => ({ drawing, player, place: [0, 0], heading: replay.full_turn / 4 });

/** A row for each side's each kind of unit, with a count for each game. */
const armyRows = new Map();

function armyRow({ kind, player }) {
  const key = `${player} ${kind.name}`;
  if (!armyRows.has(key)) {
    const counts = games.map(() => element("b", {}));
    const row = keyRow(() => drawIcons([iconOf(kind, player)], 9), element("span", {}, kind.name), ...counts);
    byId(`${SIDES[player]}-army`).append(row);
    armyRows.set(key, counts);
  }
  return armyRows.get(key);
}

/** Each count is of the living, out of all that there have been. */
function showArmies() {
  games.forEach((game, number) => {
    if (game.countedSample === game.sample) return;
    game.countedSample = game.sample;
    const tallies = new Map([...armyRows.values()].map((row) => [row, [0, 0]]));
    for (const unit of game.units.filter((each) => (each.alive || each.dead) && !each.kind.launched && !has(each, "hallucination"))) {
      const row = ((unit.kind.rows ??= [])[unit.player] ??= armyRow(unit));
      const [living, all] = tallies.get(row) ?? [0, 0];
      tallies.set(row, [living + unit.alive, all + 1]);
    }
    for (const [row, tally] of tallies) setText(row[number], tally.join(" / "));
  });
  for (const row of armyRows.values()) row[0].parentNode.toggleAttribute("hidden", row.every((count) => !/[1-9]/.test(count.textContent)));
}

const SHOT_MEANINGS = {
  blow: "A blow at close quarters",
  flame: "Flames",
  tracer: "A shot that hits at once",
  shell: "A shot that splashes, and how far",
};

function shotRows() {
  const styles = new Set(kinds.flatMap((kind) => Object.values(kind.weapons).map((weapon) => weapon.style)));
  const shot = { from: LEFT, to: [28, 14], radius: 9, colour: OUR_COLOUR, age: 0.2, weapon: { splash: [4, 7, 10] } };
  return [
    ...Object.entries(SHOT_MEANINGS).map(([style, text]) => styles.has(style) && keyRow(() => SHOT_MARKS[style](shot), text)),
    styles.has("missile") && keyRow(() => markMissile([26, 14], Math.PI / 2, OUR_COLOUR), "A missile in flight"),
    styles.has("spines") && keyRow(() => markSpines([31, 14], Math.PI / 2), "Spines, which hurt all along their line"),
    styles.has("blast") && keyRow(() => markBlast(MIDDLE, [5, 8, 12], 0.2), "An explosion, and how far it reaches"),
  ];
}

/** The inks are numbered in `relief.py`. */
function reliefRows({ inks, heights, features }) {
  const [level, stripe, , cover, leaf, cliff] = inks[0].keys();
  const patterned = (under, over, width, height) => () => {
    block(under, 1, 0, 0, ...SWATCH_PX);
    for (let x = 3; x < SWATCH_PX[0]; x += 8) for (let y = 0; y < SWATCH_PX[1]; y += 8) block(over, 1, x, y, width, height);
  };
  const rows = {
    ramp: [patterned(inks[0][level], inks[0][stripe], 2, 8), "A ramp"],
    cliff: [() => [0, 1].forEach((height) => block(inks[height][cliff], 1, 20 * height, 0, ...SWATCH_PX)), "A cliff, or other ground that cannot be walked on"],
    cover: [patterned(inks[0][cover], inks[0][leaf], 3, 3), "Cover, where about half of all shots miss"],
  };
  const steps = heights.map((height) => [() => block(inks[height][level], 1, 0, 0, ...SWATCH_PX), ["low", "middle", "high"][height]]);
  const levels = [keyScale(steps), keyNote("Higher ground is lighter. About half of the shots fired uphill miss.")];
  return [...(heights.length > 1 ? levels : []), ...features.map((name) => keyRow(...rows[name]))];
}

function groundRows() {
  return [
    ...(relief ? reliefRows(relief) : [keyNote(`The grid's lines are ${map.grid_px} px apart.`)]),
    allWalls.length && keyRow(() => drawWalls([[6, 5, 34, 23]]), "A wall"),
    obstacles.length && keyRow(() => drawIcons([iconOf(obstacles[0].drawing, NEUTRAL)], 11), "An obstacle, which belongs to nobody"),
    keyNote("The corner shows the whole map. Choose a point there to look at it."),
  ];
}

function abilityRows() {
  const cast = new Map(games.flatMap((game) => game.casts).map(({ ability }) => [abilities[ability].name, abilities[ability]]));
  const zones = [...cast.values()].filter((ability) => ability.zone);
  const over = (mark) => () => {
    fill(OUR_COLOUR, 1, () => circle(MIDDLE, 5));
    markShape(mark, MIDDLE, [7, 7]);
  };
  return [
    cast.size && keyRow(() => markCasting(LEFT, RIGHT, 0.6), "A spell on its way"),
    cast.size && keyRow(() => markLanding(MIDDLE, [11, 11], false, 0.2), "Where it lands"),
    ...zones.map(({ name, zone }) => keyRow(() => markShape(zone, MIDDLE, [13, 13]), `${name}: ${zone.meaning}`)),
    abilities.some((ability) => ability.mends) && keyRow(() => markMending(LEFT, [30, 14]), "Healing, repair or recharging"),
    ...replay.effects.map(([, mark]) => keyRow(over(mark), mark.meaning)),
    games.some((game) => game.columns.status.some((status) => status & STATUS.cloaked)) &&
      keyRow(() => fill(OUR_COLOUR, replay.opacity.faint, () => circle(MIDDLE, 7)), "A cloaked unit is half clear"),
    kinds.some((kind) => kind.room) && keyRow(() => markPassengers([20, 12], 0, 3, colours.text), "Passengers"),
  ];
}

const barsRow = (bars, text) => keyRow(() => markBars([20, 32 + 1.5 * bars.length], 14, bars), text);

/** Only the marks that this replay can show. */
function keySections() {
  const [shielded, flyer] = [kinds.some((kind) => kind.shields), kinds.find((kind) => kind.flyer)];
  const flying = flyer && iconOf(flyer, 0);
  return {
    Units: [
      barsRow([1, 0.6, 0.3].map(healthBar), "Hit points: green, then yellow, then red"),
      shielded && barsRow([[0.7, colours.shields]], "Shields"),
      kinds.some((kind) => kind.energy) && barsRow([[0.5, colours.energy]], "Energy"),
      keyRow(() => markCooldown([20, -5], 14, 0.8), "Cooldown, which shrinks as it reloads"),
      flyer && keyRow(() => drawIcons([shadowOf(flying), flying], 7, [19, 10]), "A flyer has a pale rim and a shadow"),
      flyer && keyRow(() => markCount(MIDDLE, 5, colours.text), "So many flyers lie on one spot"),
      keyRow(() => stroke(OUR_COLOUR, 1.5, 0.35, () => line(LEFT, RIGHT)), `Its trail, of ${lasting.trail} frames`),
      games[0].goals.length && keyRow(() => markGoal(MIDDLE, 9, OUR_COLOUR), "Its goal"),
      games[0].areas.length && keyRow(() => markArea(MIDDLE, 11, OUR_COLOUR), "An area to hold, or to leave by"),
    ],
    Fighting: [
      ...shotRows(),
      keyRow(() => markHit(MIDDLE, 12, false), "A wound"),
      shielded && keyRow(() => markHit(MIDDLE, 9, true), "A hit on the shields"),
      keyRow(() => markDeath(MIDDLE, 8, OUR_COLOUR, 0.3), "A unit dies"),
      keyRow(() => markCrosses([[MIDDLE, 5]], OUR_COLOUR), "Where one died. Choose it to see how."),
    ],
    Abilities: abilityRows(),
    "The chosen unit": [
      keyRow(() => markChosen(MIDDLE, 5), "The unit itself"),
      keyRow(() => markSubject(MIDDLE, 5), "The unit that its reason names"),
      keyRow(() => markTarget(LEFT, RIGHT, OUR_COLOUR), "Its target"),
      keyRow(() => markDestination(LEFT, RIGHT), "Where it was sent"),
      keyRow(() => [false, true].forEach((air) => markRange([-6, 14], [0, 0, 0, 0], air ? 36 : 24, OUR_COLOUR, air, 0.8)), "Its range, dashed against air"),
      keyRow(() => markKiller(LEFT, RIGHT), "From where its killer stood"),
    ],
    Ground: groundRows(),
    Timeline: [
      keyRow(() => markHealthLine([[2, 6], [16, 9], [26, 19], [38, 22]], OUR_COLOUR), "A side's hit points and shields"),
      keyRow(() => colours.players.forEach((colour, player) => markDeathTick([14 + 12 * player, 9], colour)), "A death. Choose it to go there."),
    ],
  };
}

function keySection(title, rows) {
  return element("section", {}, element("h3", {}, title), element("ul", {}, ...rows.filter(Boolean)));
}

function showKey() {
  for (const each of switches) {
    each.layers = games.flatMap((game) => game.layers).filter((layer) => layer.switch === each);
    if (!each.layers[0].key) continue;
    each.absence = element("li", { className: "absence" });
    each.section = Object.assign(keySection(each.name, [each.absence, ...each.layers.at(-1).key()]), { id: `key-${each.id}` });
    byId("key").append(each.section);
  }
  byId("key").append(...Object.entries(keySections()).filter(([, rows]) => rows.some(Boolean)).map((entry) => keySection(...entry)));
}

/** An overlay's key shows while it is on. Its switch is dimmed while it has nothing to draw, and the key says why. */
function showOverlayKeys() {
  for (const { on, button, layers, section, absence } of switches) {
    const reasons = layers.map((layer) => layer.absence?.());
    const why = reasons.every(Boolean) ? reasons.at(-1) : "";
    setAttribute(button, "aria-pressed", on);
    button.classList.toggle("idle", Boolean(why));
    if (!section) continue;
    section.toggleAttribute("hidden", !on);
    setText(absence, why);
  }
}
