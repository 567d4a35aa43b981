// The ground, and what stands on it for good.

const WALL_RIM_PX = 3;
const { relief } = map;
const reliefPicture = relief && element("img", { src: relief.picture });
await reliefPicture?.decode();
const obstacles = map.obstacles.map(([type, place]) => ({ drawing: map.drawings[type], player: NEUTRAL, place, heading: 0 }));

/** The terrain, or else level ground. */
function drawRelief() {
  if (!relief) return block(colours.ground, 1, 0, 0, ...map.size);
  Object.assign(pen, { globalAlpha: 1, imageSmoothingEnabled: px / devicePixelRatio > relief.step_px / 2 });
  pen.drawImage(reliefPicture, 0, 0, reliefPicture.width * relief.step_px, reliefPicture.height * relief.step_px);
}

function drawGround(view) {
  const { size: [width, height], grid_px: grid } = map;
  const [[left, top], [right, bottom]] = [view.toMap([0, 0]), view.toMap([view.width, view.height])];
  if (left < 0 || top < 0 || right > width || bottom > height) block(colours.void, 1, left, top, right - left, bottom - top);
  drawRelief();
  if (relief) return;
  for (let x = grid; x < width; x += grid) block(colours.grid, 1, x, 0, px, height);
  for (let y = grid; y < height; y += grid) block(colours.grid, 1, 0, y, width, px);
}

function bordersOf({ size: [width, height], border }) {
  const sides = [[0, 0, width, border], [0, height - border, width, height], [0, 0, border, height], [width - border, 0, width, height]];
  return border ? sides : [];
}

const allWalls = [...map.walls, ...bordersOf(map)];

/** Walls that touch look like one, since all the rims are drawn first. */
function drawWalls(walls = allWalls) {
  for (const [colour, inset] of [[colours.rim, 0], [colours.wall, WALL_RIM_PX]]) {
    for (const [left, top, right, bottom] of walls) block(colour, 1, left, top + inset, right - left, Math.max(bottom - top - inset, 0));
  }
}
