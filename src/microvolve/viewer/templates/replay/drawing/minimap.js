// The whole map in a corner, with a dot for each unit and a frame round the part that is shown.

const MINIMAP_PX = 120; // along its longer side
const MINIMAP_SHARE = 0.22; // at most, of the canvas's shorter side
const MINIMAP_DOT_PX = 3;

for (const game of games) game.minimap = game.pane.querySelector(".minimap");

function drawMinimap({ minimap, view, living }) {
  const scale = Math.min(MINIMAP_PX, MINIMAP_SHARE * Math.min(view.width, view.height)) / Math.max(...map.size);
  const [width, height] = map.size.map((length) => Math.max(Math.round(length * scale), 1));
  setAttribute(minimap, "style", `width: ${width}px; height: ${height}px`);
  takePen(minimap, { width, height, x: map.size[0] / 2, y: map.size[1] / 2, scale });
  block(colours.ground, 1, -px, -px, map.size[0] + 2 * px, map.size[1] + 2 * px);
  drawRelief();
  drawWalls();
  const dot = MINIMAP_DOT_PX * px;
  for (const { place: [x, y] } of obstacles) block(colours.faint, 1, x - dot / 2, y - dot / 2, dot, dot);
  for (const { colour, place: [x, y] } of living.filter(isShown)) block(colour, 1, x - dot / 2, y - dot / 2, dot, dot);
  stroke(colours.text, 1, 0.9, () => pen.rect(...view.toMap([0, 0]), view.width / view.scale, view.height / view.scale));
}
