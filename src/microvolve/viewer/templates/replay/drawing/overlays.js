// Layers that show what `overlays.py` recorded. They only draw: every number is the controller's own.

const ARROW_PX = 72;
const INFLUENCE_OPACITY = 0.42;
const MOST_GRIDS = 12; // a larger squad shows only arrows, until one of its units is chosen
const DECISION_FRAMES = 12; // for which a decision stays on the field

function influenceLayer(game, { maps, rows, columns, stride, highest, cell_px: cell }) {
  const picture = element("canvas", { width: columns, height: rows });
  const brush = picture.getContext("2d");
  brush.fillStyle = colours.influence;
  brush.fillRect(0, 0, columns, rows);
  const pixels = brush.getImageData(0, 0, columns, rows);
  const current = () => maps.subarray(Math.floor(game.sample / stride) * rows * columns).subarray(0, rows * columns);
  const opacityOf = (value) => INFLUENCE_OPACITY * Math.sqrt(value / highest);
  const step = (value) => [() => block(colours.influence, opacityOf(value), 0, 0, ...SWATCH_PX), counted(value)];
  return {
    name: "Influence",
    level: "ground",
    draw() {
      current().forEach((value, index) => (pixels.data[4 * index + 3] = 255 * opacityOf(value)));
      brush.putImageData(pixels, 0, 0);
      Object.assign(pen, { globalAlpha: 1, imageSmoothingEnabled: false });
      pen.drawImage(picture, 0, 0, columns * cell, rows * cell);
    },
    key: () => [
      keyNote(`The danger that ECSL sees in each ${cell} px cell, from enemies and walls. It steps back to where this is lowest.`),
      keyScale([0, 1 / 16, 1 / 4, 9 / 16, 1].map((share) => step(Math.round(share * highest)))),
    ],
    facts(unit) {
      const [column, row] = unit.place.map((place) => Math.floor(place / cell));
      return [["Influence", `${current()[row * columns + column]} in its cell`]];
    },
  };
}

const markGathering = (place) => stroke(colours.choice, 2, 1, () => [3, 9].forEach((radius) => circle(place, radius * px)));
const markArrow = (colour, place, offset) => stroke(colour, 1.5, 0.9, () => arrow(place, offset));

function forcesLayer(game, data) {
  const forcesOn = (unit) => {
    const index = (unit.slot - data.first) * game.frames.length + game.sample;
    return [[data.pull_x[index] ?? 0, data.pull_y[index] ?? 0], [data.push_x[index] ?? 0, data.push_y[index] ?? 0]];
  };
  const [first, last] = [data.x.findIndex((x) => x !== NOBODY), data.x.findLastIndex((x) => x !== NOBODY)];
  const span = first < 0 ? "and this game has none" : `on frames ${game.frames[first]} to ${game.frames[last]}`;
  return {
    name: "Forces",
    level: "units",
    absence: () => data.x[game.sample] === NOBODY && `Nothing to show now. Forces act only in the approach, ${span}.`,
    draw(units) {
      const [x, y] = [data.x[game.sample], data.y[game.sample]];
      if (x === NOBODY) return;
      markGathering([x, y]);
      label("gathering point", [x, y - 20 * px], colours.choice);
      for (const unit of units.filter((each) => each.player === data.player)) {
        const forces = forcesOn(unit);
        const strongest = Math.max(...forces.map((force) => Math.hypot(...force)));
        if (!strongest) continue;
        [colours.choice, colours.push].forEach((colour, number) => markArrow(colour, unit.place, forces[number].map((part) => (part * ARROW_PX) / strongest)));
      }
    },
    key: () => [
      keyRow(() => markGathering(MIDDLE), "The gathering point"),
      keyRow(() => markArrow(colours.choice, LEFT, [28, 0]), "Its pull"),
      keyRow(() => markArrow(colours.push, LEFT, [28, 0]), "The allies' push"),
      keyNote(`A unit's stronger force is drawn ${ARROW_PX} px long, and the other to the same scale.`),
    ],
    facts(unit) {
      const [pull, push] = forcesOn(unit).map((force) => Math.round(Math.hypot(...force)));
      return pull || push ? [["Pull", `${counted(pull)} to the point`], ["Push", `${counted(push)} from allies`]] : [];
    },
  };
}

/** A square's area is its share of the likeliest point's probability. */
function markChance([x, y], spacing, share, opacity) {
  const side = 0.6 * spacing * Math.sqrt(share);
  block(colours.choice, opacity, x - side / 2, y - side / 2, side, side);
}

function directionsLayer(game, data) {
  /** The index of a unit's latest decision, or NOBODY. */
  function latestOf(unit) {
    const [first, end] = [unit.slot, unit.slot + 1].map((slot) => firstAtLeast(data.unit, slot));
    const number = firstAtLeast(data.frame, game.frame + 1, first, end) - 1;
    return number < first ? NOBODY : number;
  }
  const freshOf = (units) => units.map(latestOf).filter((number) => game.frame - data.frame[number] <= DECISION_FRAMES);
  const startOf = (number) => data.ends[number - 1] ?? 0;

  function gridOf(number) {
    const own = (column) => Array.from(column.subarray(startOf(number), data.ends[number]));
    const [dx, dy] = [own(data.dx), own(data.dy)];
    const offsets = [...dx, ...dy].map(Math.abs).filter(Boolean);
    const weights = (row) => own(data.logarithms[row]).map((steps) => 10 ** (steps / data.logarithm_steps));
    return { dx, dy, weights, spacing: Math.min(...offsets), reach: Math.max(...offsets), chosen: data.chosen[number] };
  }

  return {
    name: "Directions",
    level: "units",
    absence: () => !freshOf(game.living).length && "Nothing to show now. No unit has just asked the model where to go.",
    draw(units) {
      const one = game.view.followed?.player === data.player;
      for (const number of freshOf(one ? units.filter((unit) => unit === state.chosen) : units)) {
        const [x, y, chosen] = [data.x[number], data.y[number], startOf(number) + data.chosen[number]];
        markArrow(colours.choice, [x, y], [data.dx[chosen], data.dy[chosen]]);
        if (data.count > MOST_GRIDS && !one) continue;
        const { dx, dy, spacing, weights } = gridOf(number);
        const chances = weights(0);
        const highest = Math.max(...chances);
        chances.forEach((chance, point) => markChance([x + dx[point], y + dy[point]], spacing, chance / highest, one ? 0.5 : 0.25));
      }
    },
    key: () => [
      keyRow(() => markArrow(colours.choice, LEFT, [28, 0]), "The step that the unit chose"),
      keyNote("A square for each point that it could step to. The area is the point's probability, as a share of the likeliest's."),
      keyScale([0.05, 0.25, 0.5, 1].map((share) => [() => markChance(MIDDLE, 32, share, 0.5), `${100 * share}%`])),
    ],
    details(unit) {
      const number = latestOf(unit);
      return number === NOBODY ? [] : explainDecision(gridOf(number), data.names, game.frame - data.frame[number]);
    },
  };
}
