// Units' bodies, from the drawings of `shapes.py`. In a large fight they are painted once and then copied, which is far quicker.

const LEAST_RADIUS_PX = 4.5;
const CROWDED_FLYER_SHARE = 0.62; // of its size, since flyers overlap and would merge
const SPRITE_RADIUS_PX = 36; // in the canvas's own pixels; a larger unit is painted afresh
const SPRITE_HEADINGS = 32;
const SPRITE_SIZE_STEP = 1.2;
const PART_LINES_RADIUS_PX = 11; // on the screen; the parts of a smaller unit have no lines between them
const [NEUTRAL, SHADOW] = [2, 3]; // in place of a player

const radiusOf = ({ radius, flyer }) => Math.max(radius * (crowded && flyer ? CROWDED_FLYER_SHARE : 1), LEAST_RADIUS_PX * px);

function pathsOf(parts) {
  parts.paths ??= parts.map(([tone, outline]) => [tone, new Path2D(`M${outline.join(" ")}Z`)]);
  return parts.paths;
}

/** Paint parts at the brush's origin. `line` is one pixel of the screen in the drawing's measure. */
function paintParts(brush, drawing, parts, player, line) {
  const paths = pathsOf(parts);
  Object.assign(brush, { strokeStyle: colours.void, fillStyle: colours.shadow, lineJoin: "round" });
  if (player === SHADOW) return paths.forEach(([, path]) => brush.fill(path));
  const rims = drawing.flyer ? [[colours.void, 4.4], [replay.tones[player].tint, 1.6]] : [[colours.void, 2.4]];
  for (const [colour, width] of rims) {
    Object.assign(brush, { strokeStyle: colour, lineWidth: width * line });
    for (const [, path] of paths) brush.stroke(path);
  }
  Object.assign(brush, { strokeStyle: replay.tones[player][drawing.flyer ? "shade" : "dark"], lineWidth: Math.max(line, drawing.radius / 16) });
  for (const [tone, path] of paths) {
    if (drawing.radius > PART_LINES_RADIUS_PX * line) brush.stroke(path);
    brush.fillStyle = replay.tones[player][tone];
    brush.fill(path);
  }
}

/** The whole pixels round a body's centre that its parts cover, as left, top, width and height. */
function boundsOf(parts, zoom, angle) {
  const turning = new DOMMatrix().scale(zoom).rotate((angle * 180) / Math.PI);
  const points = parts.flatMap(([, outline]) => outline);
  const [xs, ys] = [[turning.a, turning.c], [turning.b, turning.d]].map(([across, down]) => points.map(([x, y]) => across * x + down * y));
  const rim = 2 * devicePixelRatio;
  const [left, top] = [xs, ys].map((axis) => Math.floor(Math.min(...axis) - rim));
  return [left, top, Math.ceil(Math.max(...xs) + rim) - left, Math.ceil(Math.max(...ys) + rim) - top];
}

/** A row of pictures of the parts, one for each heading. `size` counts steps of SPRITE_SIZE_STEP in the radius. */
function paintSheet(drawing, parts, player, size) {
  const zoom = SPRITE_SIZE_STEP ** size / drawing.radius;
  const angles = Array.from({ length: drawing.turns ? SPRITE_HEADINGS : 1 }, (_, turn) => (turn / SPRITE_HEADINGS) * 2 * Math.PI);
  const bounds = angles.map((angle) => boundsOf(parts, zoom, angle));
  const pitch = Math.max(...bounds.flatMap((each) => each.slice(2)));
  const brush = new OffscreenCanvas(pitch * angles.length, pitch).getContext("2d");
  bounds.forEach(([left, top], turn) => {
    brush.setTransform(zoom, 0, 0, zoom, turn * pitch - left, -top);
    brush.rotate(angles[turn]);
    paintParts(brush, drawing, parts, player, devicePixelRatio / zoom);
  });
  return { picture: brush.canvas.transferToImageBitmap(), bounds, pitch };
}

/** The place and radius are in the canvas's own pixels. */
function drawParts(drawing, parts, player, x, y, radius, heading) {
  if (crowded && radius <= SPRITE_RADIUS_PX) {
    const size = Math.round(Math.log(radius) / Math.log(SPRITE_SIZE_STEP));
    const { picture, bounds, pitch } = (((parts.sheets ??= [])[player] ??= [])[size] ??= paintSheet(drawing, parts, player, size));
    const turn = Math.round((heading / replay.full_turn) * SPRITE_HEADINGS) % SPRITE_HEADINGS;
    const [left, top, width, height] = bounds[turn];
    pen.drawImage(picture, turn * pitch, 0, width, height, Math.round(x) + left, Math.round(y) + top, width, height);
  } else {
    pen.setTransform(radius / drawing.radius, 0, 0, radius / drawing.radius, x, y);
    pen.rotate(angleOf(heading));
    paintParts(pen, drawing, parts, player, (devicePixelRatio * drawing.radius) / radius);
    pen.resetTransform();
  }
}

/** Draw bodies in their order. Each has a drawing, player, place, heading and perhaps a turretHeading and opacity. */
function drawBodies(bodies) {
  const { a: zoom, e: left, f: top } = pen.getTransform();
  pen.save();
  pen.resetTransform();
  pen.imageSmoothingEnabled = false;
  for (const { drawing, player, place, heading, turretHeading = heading, opacity = 1 } of bodies) {
    const [x, y, radius] = [left + place[0] * zoom, top + place[1] * zoom, radiusOf(drawing) * zoom];
    pen.globalAlpha = opacity;
    drawParts(drawing, drawing.parts, player, x, y, radius, drawing.turns ? heading : 0);
    if (drawing.turret.length) drawParts(drawing, drawing.turret, player, x, y, radius, turretHeading);
  }
  pen.restore();
}

/** A flyer's shadow falls below it. */
function shadowOf(body) {
  const drop = radiusOf(body.drawing);
  return { ...body, player: SHADOW, place: [body.place[0] + 0.4 * drop, body.place[1] + 1.2 * drop], opacity: 0.75 * (body.opacity ?? 1) };
}
