// The pen, which measures in map pixels. `px` is one pixel of the screen in that measure.

const CROWD = 80; // units
const THIN_LINE_PX = 0.99; // browsers have a quick way to draw lines of under a pixel

let pen, px;
let crowded; // so many units are in view that lines are kept thin, which is clearer and far quicker

/** Give a canvas one pixel for each of the screen's, and take up its pen with this point of the map in the middle. */
function takePen(canvas, { width, height, x = width / 2, y = height / 2, scale = 1 }) {
  const [across, down, zoom] = [width, height, scale].map((length) => length * devicePixelRatio);
  if (canvas.width !== Math.round(across) || canvas.height !== Math.round(down)) {
    Object.assign(canvas, { width: Math.round(across), height: Math.round(down) });
  }
  [pen, px] = [canvas.getContext("2d", { alpha: false }), 1 / scale];
  crowded = false;
  pen.setTransform(zoom, 0, 0, zoom, across / 2 - x * zoom, down / 2 - y * zoom);
}

function stroke(colour, width, opacity, trace, dashes) {
  pen.strokeStyle = colour;
  pen.lineWidth = (crowded ? THIN_LINE_PX : width) * px;
  pen.globalAlpha = opacity;
  if (dashes) pen.setLineDash(dashes.map((length) => length * px));
  pen.beginPath();
  trace();
  pen.stroke();
  if (dashes) pen.setLineDash([]);
}

function fill(colour, opacity, trace) {
  pen.fillStyle = colour;
  pen.globalAlpha = opacity;
  pen.beginPath();
  trace();
  pen.fill();
}

/** Far quicker than filling a path. */
function block(colour, opacity, left, top, width, height) {
  pen.fillStyle = colour;
  pen.globalAlpha = opacity;
  pen.fillRect(left, top, width, height);
}

function label(text, [x, y], colour, size = 11) {
  pen.save();
  pen.translate(x, y);
  pen.scale(px, px);
  Object.assign(pen, { font: `600 ${size}px sans-serif`, textAlign: "center", textBaseline: "middle", globalAlpha: 1 });
  Object.assign(pen, { fillStyle: colour, strokeStyle: colours.void, lineWidth: 3, lineJoin: "round" });
  pen.strokeText(text, 0, 0);
  pen.fillText(text, 0, 0);
  pen.restore();
}

function line(from, to) {
  pen.moveTo(from[0], from[1]);
  pen.lineTo(to[0], to[1]);
}

function circle([x, y], radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Angles run clockwise from up, as headings do. */
const angleOf = (heading) => (heading / replay.full_turn) * 2 * Math.PI;
const bearing = (from, to) => Math.atan2(to[0] - from[0], from[1] - to[1]);
const ahead = ([x, y], angle, distance) => [x + distance * Math.sin(angle), y - distance * Math.cos(angle)];
const partWay = (from, to, share) => [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];

function arrow(from, [dx, dy]) {
  const tip = [from[0] + dx, from[1] + dy];
  line(from, tip);
  for (const turn of [-0.5, 0.5]) line(tip, ahead(tip, bearing(tip, from) + turn, Math.min(7 * px, Math.hypot(dx, dy) / 2)));
}
