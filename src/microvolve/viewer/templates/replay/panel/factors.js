// A Bayesian unit's last decision, factor by factor.

const FACTOR_FIGURE_PX = 140;
const FACTOR_MEANINGS = {
  objective: "how well the step serves where the unit wants to go",
  damage: "how safe the point is from enemy fire",
  allies: "low where an ally will be standing",
  enemies: "low where an enemy will be standing",
  terrain: "low on walls and buildings",
  flock: "how well the step keeps with the group",
};

const twoDigits = (number) => Number(number.toPrecision(2));

function factorFigure({ dx, dy, reach, spacing, chosen }, weights, name) {
  const canvas = element("canvas", { width: FACTOR_FIGURE_PX, height: FACTOR_FIGURE_PX });
  const [brush, highest, cell] = [canvas.getContext("2d"), Math.max(...weights), FACTOR_FIGURE_PX / ((2 * reach) / spacing + 1)];
  const square = (point) => [...[dx, dy].map((axis) => ((axis[point] + reach) / spacing) * cell + 1), cell - 2, cell - 2];
  const inactive = weights.every((weight) => weight === 1);
  Object.assign(brush, { fillStyle: inactive ? colours.wall : colours.choice, strokeStyle: colours.text, lineWidth: 4 });
  weights.forEach((weight, point) => {
    brush.globalAlpha = 0.08 + ((inactive ? 0.3 : 0.82) * weight) / highest;
    brush.fillRect(...square(point));
  });
  brush.globalAlpha = 1;
  if (!inactive) brush.strokeRect(...square(chosen));
  const value = element("b", {}, inactive ? "no effect" : twoDigits(weights[chosen]));
  const meaning = element("small", {}, FACTOR_MEANINGS[name] ?? "of each point that the unit could step to; brighter is likelier");
  return element("figure", {}, canvas, element("figcaption", {}, element("span", {}, name), value, meaning));
}

/** `names` has the probability and then the factors. */
function explainDecision(grid, names, age) {
  const rows = names.map((_, row) => grid.weights(row));
  const products = grid.dx.map((_, point) => rows.slice(1).reduce((product, factor) => product * factor[point], 1));
  const [product, total] = [products[grid.chosen], products.reduce((sum, each) => sum + each)];
  const sum = `Its factors multiply to ${twoDigits(product)}. That is normalised: divided by ${twoDigits(total)}, the sum of all ${products.length} points' products, it gives the probability ${twoDigits(rows[0][grid.chosen])}.`;
  return [
    element("p", { className: "note", id: "product" }, `The outlined step was chosen ${ago(age)}. ${sum}`),
    element("div", { className: "factors" }, ...names.map((name, row) => factorFigure(grid, rows[row], name))),
  ];
}
