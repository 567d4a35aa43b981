// Every mark on the battlefield, apart from bodies and overlays. The field and the key both draw them from here.
// An `age` runs from 0 to 1 over the time for which a mark lasts.

/** Each is a place and the length of an arm. */
function markCrosses(crosses, colour) {
  stroke(colour, 1.5, 0.55, () => {
    for (const [[x, y], arm] of crosses) {
      line([x - arm, y - arm], [x + arm, y + arm]);
      line([x - arm, y + arm], [x + arm, y - arm]);
    }
  });
}

function markDeath(place, radius, colour, age) {
  if (!crowded) fill(colour, 0.4 * (1 - age), () => circle(place, radius * (1 + age)));
  stroke(colour, 2, 1 - age, () => circle(place, radius * (1 + age)));
}

/** By a weapon's style, unless its bullet or its user's death is all that shows.
 * A shot has `from`, `to`, the target's `radius`, a `colour`, an `age` and the `weapon`. */
const SHOT_MARKS = {
  blow({ from, to, radius, colour, age }) {
    const [angle, centre] = [bearing(from, to) - Math.PI / 2 + age - 0.5, ahead(to, bearing(to, from), 1.4 * radius)];
    const trace = () => pen.arc(centre[0], centre[1], radius, angle - 0.8, angle + 0.8);
    stroke(colour, 4, 1 - age, trace);
    stroke(colours.flash, 1.5, 1 - age, trace);
  },
  flame({ from, to, age }) {
    const [angle, length] = [bearing(from, to), Math.hypot(to[0] - from[0], to[1] - from[1]) * 1.2];
    for (const [colour, spread, reach] of [[colours.fire, 0.3, 1], [colours.flash, 0.14, 0.7]]) {
      fill(colour, 0.85 * (1 - age), () => {
        pen.moveTo(...from);
        pen.arc(...from, length * reach, angle - Math.PI / 2 - spread, angle - Math.PI / 2 + spread);
      });
    }
  },
  tracer({ from, to, colour, age }) {
    stroke(colour, 1, 0.9 * (1 - age), () => line(from, to));
    if (age < 0.4) block(colours.flash, 1, from[0] - 1.5 * px, from[1] - 1.5 * px, 3 * px, 3 * px);
  },
  shell({ from, to, colour, age, weapon }) {
    stroke(colour, 2.5, 1 - age, () => line(from, to));
    markBlast(to, weapon.splash, age);
  },
};

function markBlast(place, [inner, , outer], age) {
  fill(colours.fire, 0.45 * (1 - age), () => circle(place, outer));
  fill(colours.flash, 0.7 * (1 - age), () => circle(place, inner));
}

function markSpines(place, angle) {
  for (const back of [0, 1, 2]) {
    const [[x, y], size] = [ahead(place, angle, -11 * back), 8 - 2 * back];
    fill(colours.flash, 1 - 0.25 * back, () => [[x - size / 2, y + size], [x, y - size], [x + size / 2, y + size]].forEach((corner) => pen.lineTo(...corner)));
  }
}

function markMissile(place, angle, colour) {
  const size = Math.max(3, 1.5 * px);
  stroke(colour, size / px, 0.5, () => line(place, ahead(place, angle, -4 * size)));
  fill(colour, 1, () => circle(place, size));
  block(colours.flash, 1, place[0] - size / 3, place[1] - size / 3, size / 1.5, size / 1.5);
}

/** A hit on the shields lights them up, and one on the body leaves a spark. */
function markHit(place, radius, shielded) {
  if (shielded) return stroke(colours.shields, 2, 0.8, () => circle(place, 1.15 * radius));
  stroke(colours.dying, 1.5, 1, () => [0.4, 1.45, 2.5].forEach((angle) => line(ahead(place, angle, radius / 2), ahead(place, angle, -radius / 2))));
}

/** Bars lie one above another over a unit. Each is a share from 0 to 1 and a colour. */
function markBars([x, y], radius, bars) {
  const [thickness, edge] = [clamp(2.2, 1.5 * px, 3.5 * px), 0.5 * px];
  const [left, top] = [x - radius, y - 1.3 * radius - bars.length * (thickness + edge)];
  block(colours.shadow, 1, left - edge, top - edge, 2 * (radius + edge), bars.length * (thickness + edge) + edge);
  bars.forEach(([share, colour], row) => block(colour, 1, left, top + row * (thickness + edge), 2 * radius * share, thickness));
}

const healthBar = (share) => [share, colours[colours.health[clamp(Math.ceil(3 * share) - 1, 0, 2)]]];

function markCooldown([x, y], radius, share) {
  block(colours.cooldown, 0.7, x - radius * share, y + 1.35 * radius, 2 * radius * share, clamp(1.5, px, 2.5 * px));
}

/** Ranges run from edge to edge, so each is the unit's box, grown. */
function markRange([x, y], [left, up, right, down], reach, colour, air, opacity) {
  const trace = () => pen.roundRect(x - left - reach, y - up - reach, left + right + 2 * reach, up + down + 2 * reach, reach);
  stroke(colour, 1, opacity, trace, air && [6, 5]);
}

/** The circle of an objective, with what its side is to do there. */
function markArea(place, radius, colour, word) {
  fill(colour, 0.08, () => circle(place, radius));
  stroke(colour, 2, 0.8, () => circle(place, radius), [8, 5]);
  if (word) label(word, [place[0], place[1] - radius], colour);
}

const markGoal = (place, radius, colour) => stroke(colour, 1.5, 0.7, () => circle(place, radius), [3, 3]);
const markTarget = (from, to, colour) => stroke(colour, 1, 0.7, () => line(from, to), [2, 4]);
const markChosen = (place, radius) => stroke(colours.healthy, 2, 1, () => circle(place, radius * 1.5 + 3 * px));
const markSubject = (place, radius) => stroke(colours.text, 1, 0.8, () => circle(place, radius * 1.5 + 3 * px), [3, 3]);
const markKiller = (from, to) => stroke(colours.dying, 2, 0.9, () => arrow(from, [to[0] - from[0], to[1] - from[1]]));
const markCount = (place, count, colour) => label(`×${count}`, place, colour, 12);

function markDestination(from, to) {
  stroke(colours.text, 1, 0.5, () => line(from, to), [6, 4]);
  fill(colours.text, 0.8, () => circle(to, 3 * px));
}
