// Layers that show what `overlays.py` recorded. They only draw: every number is the controller's own.
// A layer may also give `facts` about one of its player's units, and `details` to put under them.

const ARROW_PX = 72;
const MOST_GRIDS = 12; // a larger squad shows only arrows, until one of its units is chosen
const DECISION_FRAMES = 12; // for which a decision stays on the field

function influenceLayer({ maps, rows, columns, stride, highest, cell_px: cell }) {
  const picture = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
  const brush = picture.getContext("2d");
  brush.fillStyle = colours.influence;
  brush.fillRect(0, 0, columns, rows);
  const pixels = brush.getImageData(0, 0, columns, rows);
  const current = () => maps.subarray(Math.floor(state.sample / stride) * rows * columns).subarray(0, rows * columns);
  return {
    name: "Influence",
    beneath: true,
    draw() {
      current().forEach((value, index) => (pixels.data[4 * index + 3] = 255 * Math.sqrt(value / highest)));
      brush.putImageData(pixels, 0, 0);
      Object.assign(pen, { globalAlpha: 0.42, imageSmoothingEnabled: false });
      pen.drawImage(picture, 0, 0, columns * cell, rows * cell);
    },
    facts(unit) {
      const [column, row] = placeOf(unit, state.sample).map((place) => Math.floor(place / cell));
      return [["Influence", `${current()[row * columns + column]} in its cell`]];
    },
  };
}

function arrow(colour, [x, y], [dx, dy]) {
  const [tip, angle] = [[x + dx, y + dy], Math.atan2(dy, dx)];
  const barb = Math.min(7 * px, Math.hypot(dx, dy) / 2);
  stroke(colour, 1.5, 0.9, () => {
    line([x, y], tip);
    for (const turn of [-0.5, 0.5]) line(tip, [tip[0] - barb * Math.cos(angle + turn), tip[1] - barb * Math.sin(angle + turn)]);
  });
}

function forcesLayer(data) {
  const forcesOn = (unit) => {
    const index = (unit.id - data.first) * frames.length + state.sample;
    return [[data.pull_x[index], data.pull_y[index]], [data.push_x[index], data.push_y[index]]];
  };
  return {
    name: "Forces",
    draw(living) {
      const [x, y] = [data.x[state.sample], data.y[state.sample]];
      if (x === NOBODY) return;
      stroke(colours.choice, 2, 1, () => [4, 11].forEach((radius) => circle([x, y], radius * px)));
      Object.assign(pen, { fillStyle: colours.choice, font: `${12 * px}px sans-serif`, textAlign: "center" });
      pen.fillText("gathering point", x, y - 17 * px);
      for (const unit of living.filter((each) => each.player === data.player)) {
        const forces = forcesOn(unit);
        const strongest = Math.max(...forces.map((force) => Math.hypot(...force)));
        if (!strongest) continue;
        [colours.choice, colours.push].forEach((colour, number) =>
          arrow(colour, placeOf(unit, state.time), forces[number].map((part) => (part * ARROW_PX) / strongest)),
        );
      }
    },
    facts(unit) {
      const [pull, push] = forcesOn(unit).map((force) => Math.round(Math.hypot(...force)));
      return pull || push ? [["Pull", `${counted(pull)} to the point`], ["Push", `${counted(push)} from allies`]] : [];
    },
  };
}

function directionsLayer(data) {
  function latestDecision(unit) {
    const first = firstAtLeast(data.unit, unit.id);
    const number = firstAtLeast(data.frame, frames[state.sample] + 1, first, firstAtLeast(data.unit, unit.id + 1)) - 1;
    if (number < first) return null;
    const own = (column) => Array.from(column.subarray(data.ends[number - 1] ?? 0, data.ends[number]));
    const [dx, dy] = [own(data.dx), own(data.dy)];
    const offsets = [...dx, ...dy].map(Math.abs).filter(Boolean);
    return {
      dx,
      dy,
      spacing: Math.min(...offsets),
      reach: Math.max(...offsets),
      place: [data.x[number], data.y[number]],
      chosen: data.chosen[number],
      age: frames[state.sample] - data.frame[number],
      weights: (row) => own(data.logarithms[row]).map((steps) => 10 ** (steps / data.logarithm_steps)),
    };
  }

  function factorFigure(decision, name, row) {
    const canvas = Object.assign(document.createElement("canvas"), { width: 140, height: 140 });
    const [brush, weights] = [canvas.getContext("2d"), decision.weights(row)];
    const [highest, cell] = [Math.max(...weights), canvas.width / ((2 * decision.reach) / decision.spacing + 1)];
    const square = (point) => {
      const corner = [decision.dx, decision.dy].map((axis) => ((axis[point] + decision.reach) / decision.spacing) * cell + 1);
      return [...corner, cell - 2, cell - 2];
    };
    const inactive = weights.every((weight) => weight === 1);
    Object.assign(brush, { fillStyle: inactive ? colours.grid : colours.choice, strokeStyle: colours.text, lineWidth: 4 });
    weights.forEach((weight, point) => {
      brush.globalAlpha = 0.08 + (0.82 * weight) / highest;
      brush.fillRect(...square(point));
    });
    brush.globalAlpha = 1;
    if (!inactive) brush.strokeRect(...square(decision.chosen));
    const value = inactive ? "no effect" : Number(weights[decision.chosen].toPrecision(2));
    return element("figure", canvas, element("figcaption", `${name}\n${value}`));
  }

  return {
    name: "Directions",
    draw(living) {
      const shown = state.chosen?.player === data.player ? [state.chosen].filter(isAlive) : living;
      const decisions = shown.map(latestDecision).filter((decision) => decision?.age <= DECISION_FRAMES);
      for (const decision of decisions) {
        const { dx, dy, place, chosen, spacing } = decision;
        arrow(colours.choice, place, [dx[chosen], dy[chosen]]);
        if (data.count > MOST_GRIDS && shown[0] !== state.chosen) continue;
        const weights = decision.weights(0);
        const highest = Math.max(...weights);
        fill(colours.choice, shown.length > 1 ? 0.25 : 0.5, () =>
          weights.forEach((weight, point) => {
            const side = 0.6 * spacing * Math.sqrt(weight / highest);
            pen.rect(place[0] + dx[point] - side / 2, place[1] + dy[point] - side / 2, side, side);
          }),
        );
      }
    },
    details(unit) {
      const decision = latestDecision(unit);
      if (!decision) return [];
      const note = element("p", `Where to go, decided ${ago(decision.age)}. The probability is the product of the factors; numbers are for the outlined choice.`);
      const figures = element("div", ...data.names.map((name, row) => factorFigure(decision, name, row)));
      [note.className, figures.className] = ["note", "factors"];
      return [note, figures];
    },
  };
}

const LAYER_MAKERS = { influence: influenceLayer, forces: forcesLayer, directions: directionsLayer };
const bothSidesThink = new Set(game.overlays.map((data) => data.player)).size > 1;
const layers = [
  { name: "Trails", on: true, draw: drawTrails },
  { name: "Ranges", on: false, draw: drawRanges },
  { name: "Targets", on: false, draw: drawTargets },
  ...game.overlays.map((data) => {
    const layer = LAYER_MAKERS[data.kind](data);
    const name = bothSidesThink ? `${layer.name} (${SIDES[data.player]})` : layer.name;
    return { ...layer, name, player: data.player, on: data.player === game.overlays[0].player };
  }),
];
