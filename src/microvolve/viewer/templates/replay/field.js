// Drawing the ground and the units. The pen measures in map pixels, so `px` is one pixel of the screen.

const LEAST_RADIUS_PX = 4;
const DETAIL_PX = 7; // a unit that looks smaller is drawn plainly, and has no bars until it is hurt
const TRAIL_POINTS = 10;
const field = byId("field");
const byHeight = [...units].sort((one, other) => one.kind.flyer - other.kind.flyer);
for (const kind of game.kinds) {
  kind.path = new Path2D(`M${kind.outline.join(" ")}Z`);
  kind.cooldown = Math.max(1, ...kind.weapons.map((weapon) => weapon.cooldown));
}

let pen, px;
const radiusOf = (unit) => Math.max(unit.kind.radius, LEAST_RADIUS_PX * px);
const angleOf = (heading) => (heading / game.full_turn) * 2 * Math.PI;
const framesSince = (sample) => between(frames, state.time) - frames[sample];

function stroke(colour, width, opacity, trace, dashes = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width * px, globalAlpha: opacity });
  pen.setLineDash(dashes.map((length) => length * px));
  pen.beginPath();
  trace();
  pen.stroke();
  pen.setLineDash([]);
}

function fill(colour, opacity, trace) {
  Object.assign(pen, { fillStyle: colour, globalAlpha: opacity });
  pen.beginPath();
  trace();
  pen.fill();
}

function line(from, to) {
  pen.moveTo(...from);
  pen.lineTo(...to);
}

function circle([x, y], radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

function drawGround() {
  const { size: [width, height], border } = game.map;
  fill(colours.wall, 1, () => pen.rect(0, 0, width, height));
  fill(colours.ground, 1, () => pen.rect(border, border, width - 2 * border, height - 2 * border));
  stroke(colours.grid, 1, 0.5, () => {
    for (let x = game.grid_px; x < width; x += game.grid_px) line([x, border], [x, height - border]);
    for (let y = game.grid_px; y < height; y += game.grid_px) line([border, y], [width - border, y]);
  });
}

function drawWallsAndGoals() {
  fill(colours.wall, 1, () => {
    for (const [left, top, right, bottom] of game.map.walls) pen.rect(left, top, right - left, bottom - top);
  });
  for (const [id, ...goal] of game.goals) {
    stroke(units[id].colour, 1.5, 0.7, () => circle(goal, radiusOf(units[id])), [3, 3]);
  }
}

function drawFallen() {
  for (const unit of units.filter((each) => !isAlive(each))) {
    const [x, y] = placeOf(unit, unit.lifetime);
    const arm = radiusOf(unit) / 2;
    stroke(unit.colour, 1.5, 0.35, () => {
      line([x - arm, y - arm], [x + arm, y + arm]);
      line([x - arm, y + arm], [x + arm, y - arm]);
    });
    const age = framesSince(unit.lifetime) / game.lasting.death;
    if (age < 1) stroke(unit.colour, 2, 1 - age, () => circle([x, y], radiusOf(unit) * (1 + age)));
  }
}

function drawTrails(living) {
  const step = game.lasting.trail / framesASample / TRAIL_POINTS;
  for (const unit of living) {
    const earlier = (point) => placeOf(unit, Math.max(state.time - point * step, 0));
    const [[x, y], [oldX, oldY]] = [earlier(0), earlier(TRAIL_POINTS)];
    if (x === oldX && y === oldY) continue;
    stroke(unit.colour, 1.5, 0.35, () => {
      for (let point = 0; point <= TRAIL_POINTS; point++) pen.lineTo(...earlier(point));
    });
  }
}

/** Ranges run from edge to edge, so each is the unit's box, grown. */
function drawRanges(shown) {
  for (const unit of shown) {
    const [[x, y], [left, up, right, down]] = [placeOf(unit, state.time), unit.kind.box];
    for (const weapon of unit.kind.weapons) {
      const trace = () => {
        for (const reach of [weapon.range, weapon.min_range].filter(Boolean)) {
          pen.roundRect(x - left - reach, y - up - reach, left + right + 2 * reach, up + down + 2 * reach, reach);
        }
      };
      stroke(unit.colour, 1, unit === state.chosen ? 0.8 : 0.3, trace, weapon.against === "air" ? [6, 5] : []);
    }
  }
}

function drawTargets(shown) {
  for (const unit of shown) {
    const target = units[unit.target[state.sample]];
    if (target) stroke(unit.colour, 1, 0.7, () => line(placeOf(unit, state.time), placeOf(target, state.time)), [2, 4]);
  }
}

function drawShots() {
  const { shots, bullets } = game;
  for (let shot = firstAtLeast(shots.sample, state.sample + 1) - 1; shot >= 0; shot--) {
    const fading = 1 - framesSince(shots.sample[shot]) / game.lasting.shot;
    if (fading <= 0) break;
    const [shooter, target] = [units[shots.shooter[shot]], units[shots.target[shot]]];
    stroke(shooter.colour, 2, fading, () => line(placeOf(shooter, state.time), placeOf(target, state.time)));
  }
  for (let bullet = firstAtLeast(bullets.sample, state.sample); bullets.sample[bullet] === state.sample; bullet++) {
    fill(units[bullets.shooter[bullet]].colour, 1, () => circle([bullets.x[bullet], bullets.y[bullet]], Math.max(3, 1.5 * px)));
  }
}

function drawBody(unit) {
  const { kind } = unit;
  const [[x, y], radius, { sample }] = [placeOf(unit, state.time), radiusOf(unit), state];
  const earlier = Math.max(sample - 2, 0);
  const justHurt = unit.hp[sample] + unit.shields[sample] < unit.hp[earlier] + unit.shields[earlier];
  pen.save();
  pen.translate(x, y);
  pen.rotate(angleOf(unit.heading[sample]));
  pen.scale(radius / kind.radius, radius / kind.radius);
  Object.assign(pen, { globalAlpha: 1, fillStyle: justHurt ? colours.text : unit.colour });
  if (kind.flyer || radius > DETAIL_PX * px) {
    Object.assign(pen, { strokeStyle: colours.void, lineWidth: 3, lineJoin: "round" });
    pen.stroke(kind.path);
  }
  pen.fill(kind.path);
  pen.restore();
  if (kind.turret) {
    const angle = angleOf(unit.turret_heading[sample]);
    const muzzle = [x + 1.3 * radius * Math.sin(angle), y - 1.3 * radius * Math.cos(angle)];
    stroke(colours.text, radius / 4 / px, 1, () => line([x, y], muzzle));
  }
}

/** Hit points and shields share a bar above the unit. Cooldown shrinks away under it. */
function drawBars(living) {
  const share = (unit, column) => column[state.sample] / (unit.kind.hp + unit.kind.shields);
  const health = (unit) => share(unit, unit.hp) + share(unit, unit.shields);
  const shown = living.filter((unit) => unit.kind.radius > DETAIL_PX * px || health(unit) < 1 - 1e-9);
  const thickness = clamp(2.5, 1.5 * px, 4 * px);
  const bars = (colour, opacity, height, extent) =>
    fill(colour, opacity, () => {
      for (const unit of shown) {
        const [[x, y], radius, [from, to]] = [placeOf(unit, state.time), radiusOf(unit), extent(unit)];
        const top = y + height * (1.35 * radius + thickness) - thickness / 2;
        if (to > from) pen.rect(x - radius + 2 * radius * from, top, 2 * radius * (to - from), thickness);
      }
    });
  bars(colours.wall, 1, -1, (unit) => [health(unit), 1]);
  bars(colours.health, 0.85, -1, (unit) => [0, share(unit, unit.hp)]);
  bars(colours.shields, 0.9, -1, (unit) => [share(unit, unit.hp), health(unit)]);
  bars(colours.cooldown, 0.75, 1, (unit) => {
    const half = Math.min(unit.cooldown[state.sample] / unit.kind.cooldown, 1) / 2;
    return [0.5 - half, 0.5 + half];
  });
}

function drawChosen(unit) {
  const [place, { sample }] = [placeOf(unit, state.time), state];
  stroke(colours.text, 1.5, 1, () => circle(place, radiusOf(unit) * 1.6 + 4 * px));
  if (!isAlive(unit)) return;
  drawRanges([unit]);
  drawTargets([unit]);
  const subject = units[unit.subject[sample]];
  if (subject && isAlive(subject)) {
    stroke(colours.text, 1, 0.8, () => circle(placeOf(subject, state.time), radiusOf(subject) * 1.6 + 4 * px), [3, 3]);
  }
  const destination = destinationOf(unit);
  if (destination) {
    stroke(colours.text, 1, 0.5, () => line(place, destination), [6, 4]);
    fill(colours.text, 0.8, () => circle(destination, 3 * px));
  }
}

/** Where its last command sent it, if anywhere. */
function destinationOf(unit) {
  const order = game.order_names[unit.command_order[state.sample]];
  const place = [unit.command_x[state.sample], unit.command_y[state.sample]];
  return ["move", "attack-move", "patrol"].includes(order) ? place : null;
}

/** Layers are drawn in their order, those that are `beneath` under the walls. */
function drawField(layers) {
  pen = penFor(field);
  fill(colours.void, 1, () => pen.rect(0, 0, view.width, view.height));
  pen.translate(view.width / 2, view.height / 2);
  pen.scale(view.scale, view.scale);
  pen.translate(-view.x, -view.y);
  px = 1 / view.scale;
  const living = byHeight.filter(isAlive);
  drawGround();
  for (const layer of layers) if (layer.on && layer.beneath) layer.draw(living);
  drawWallsAndGoals();
  drawFallen();
  for (const layer of layers) if (layer.on && !layer.beneath) layer.draw(living);
  drawShots();
  living.forEach(drawBody);
  drawBars(living);
  if (state.chosen) drawChosen(state.chosen);
}
