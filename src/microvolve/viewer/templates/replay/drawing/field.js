// One picture of a game, layer by layer.

const DETAIL_PX = 7; // a unit that looks smaller, or is in a crowd, has no cooldown bar, and no others until it is hurt
const HIT_FRAMES = 3;
const OFF_SCREEN_PX = 100; // a unit that is further out is not drawn
const LEAST_STACK = 3;
const COUNTS_APART_PX = 36;

const isShown = (unit) => !has(unit, "carried");
const fallenIn = (game) => game.deaths.filter((unit) => unit.dead);
const isDetailed = (unit) => unit.kind.radius > DETAIL_PX * px;

function bodyOf(unit) {
  const { kind: drawing, player, place } = unit;
  const opacity = isUnseen(unit) ? replay.opacity.unseen : has(unit, "faint") ? replay.opacity.faint : 1;
  return { drawing, player, place, opacity, heading: unit.read("heading"), turretHeading: unit.read("turret_heading") };
}

function drawGoals(game) {
  for (const [player, word, x, y, radius] of game.areas) markArea([x, y], radius, colours.players[player], word);
  for (const [slot, ...goal] of game.goals) markGoal(goal, radiusOf(game.unitIn(slot).kind), game.unitIn(slot).colour);
}

function drawFallen(game) {
  const fallen = fallenIn(game).filter((unit) => game.view.shows(unit.place, OFF_SCREEN_PX));
  for (const { place, kind, colour, end } of fallen) {
    const age = game.framesSince(end) / lasting.death;
    if (age < 1) markDeath(place, radiusOf(kind), colour, age);
  }
  for (const colour of colours.players) {
    markCrosses(fallen.filter((unit) => unit.colour === colour).map((unit) => [unit.place, radiusOf(unit.kind) / 2]), colour);
  }
}

function drawShots(game) {
  const { shots, bullets, sample } = game;
  for (let shot = firstAtLeast(shots.sample, sample + 1) - 1; shot >= 0; shot--) {
    const age = game.framesSince(shots.sample[shot]) / lasting.shot;
    if (age >= 1) break;
    const [shooter, target] = [shots.shooter, shots.target].map((slots) => game.unitIn(slots[shot], shots.sample[shot] - 1));
    const [weapon, from] = [shooter.weaponAgainst(target), ahead(shooter.place, bearing(shooter.place, target.place), shooter.kind.radius)];
    SHOT_MARKS[weapon?.style]?.({ from, to: target.place, radius: radiusOf(target.kind), colour: shooter.colour, age, weapon });
  }
  for (let bullet = firstAtLeast(bullets.sample, sample); bullets.sample[bullet] === sample; bullet++) {
    const mark = kinds[bullets.type[bullet]].weapons.ground?.style === "spines" ? markSpines : markMissile;
    mark([bullets.x[bullet], bullets.y[bullet]], angleOf(bullets.course[bullet]), colours.players[bullets.player[bullet]]);
  }
}

/** A unit that is its own weapon explodes, unless it is killed first. */
function drawBlasts(game) {
  for (const unit of game.units) {
    const age = unit.dead && unit.killerSlot === NOBODY ? game.framesSince(unit.end) / lasting.death : 1;
    const weapon = age < 1 && Object.values(unit.kind.weapons).find((each) => each.style === "blast");
    if (weapon) markBlast(unit.place, weapon.splash ?? [8, 12, 16], age);
  }
}

function drawUnits(units) {
  const [walkers, flyers] = [false, true].map((flies) => units.filter((unit) => unit.kind.flyer === flies).map(bodyOf));
  drawBodies([...flyers.map(shadowOf), ...walkers, ...flyers]);
}

function drawHit(unit) {
  const earlier = unit.sampleBefore(HIT_FRAMES);
  const lost = (column) => unit.read(column) < unit.read(column, earlier);
  if (lost("hp") || lost("shields")) markHit(unit.place, radiusOf(unit.kind), !lost("hp"));
}

function drawBars(unit) {
  const { kind, place } = unit;
  const [hp, shields, cooldown] = [unit.read("hp"), unit.read("shields"), unit.read("cooldown")];
  const plain = unit !== state.chosen && (crowded || kind.launched || !isDetailed(unit));
  if (plain && hp === kind.hp && shields === kind.shields) return;
  const bars = [kind.shields && [shields / kind.shields, colours.shields], healthBar(hp / kind.hp), kind.energy && [unit.read("energy") / kind.energy, colours.energy]];
  markBars(place, radiusOf(kind), bars.filter(Boolean));
  if (!cooldown || plain) return;
  const longest = Math.max(cooldown, ...Object.values(kind.weapons).map((weapon) => weapon.cooldown));
  markCooldown(place, radiusOf(kind), cooldown / longest);
}

/** Flyers can lie right on top of each other, so each such stack is counted. */
function drawStacks(units) {
  const stacks = [];
  for (const unit of units.filter((each) => each.kind.flyer && !each.kind.launched)) {
    const reach = 0.75 * unit.kind.radius;
    const stack = stacks.find(([first]) => first.player === unit.player && apart(first.place, unit.place) < reach);
    if (stack) stack.push(unit);
    else stacks.push([unit]);
  }
  const counted = [];
  for (const [{ place }, ...others] of stacks.sort((one, other) => other.length - one.length)) {
    if (others.length + 1 < LEAST_STACK || counted.some((each) => apart(each, place) < COUNTS_APART_PX * px)) continue;
    markCount(place, others.length + 1, colours.text);
    counted.push(place);
  }
}

function drawChosen(unit) {
  const { place, killer, destination } = unit;
  if (unit.alive || unit.dead) markChosen(place, radiusOf(unit.kind));
  if (unit.dead && killer) markKiller(killer.placeAt(unit.end), place);
  if (!unit.alive) return;
  drawRanges([unit]);
  drawTargets([unit]);
  const subject = unit.named("about");
  if (subject?.alive) markSubject(subject.place, radiusOf(subject.kind));
  if (destination) markDestination(place, destination);
}

function drawField(game) {
  const { view } = game;
  const shown = game.living.filter(isShown);
  const inView = shown.filter((unit) => view.shows(unit.place, OFF_SCREEN_PX));
  const drawLayers = (level) => game.layers.forEach((layer) => layer.switch.on && layer.level === level && layer.draw(shown));
  takePen(game.canvas, view);
  crowded = inView.length > CROWD;
  drawGround(view);
  drawLayers("ground");
  drawWalls();
  drawBodies(obstacles.filter(({ place }) => view.shows(place, OFF_SCREEN_PX)));
  drawLayers("fog");
  drawZones(game);
  drawGoals(game);
  drawFallen(game);
  drawLayers("units");
  drawUnits(inView);
  drawShots(game);
  drawBlasts(game);
  const seen = inView.filter((unit) => !isUnseen(unit));
  if (!crowded) seen.filter(isDetailed).forEach(drawHit);
  seen.forEach(drawBars);
  drawStacks(seen);
  drawAbilities(game, seen);
  crowded = false;
  if (view.followed) drawChosen(view.followed);
}
