// The part of the map that is on the screen.

const MOST_SCALE = 8;
const LEAST_MAP_SHARE = 0.5; // of the canvas, when zoomed right out
const AROUND_CHOSEN_PX = 560;

const view = {
  x: 0,
  y: 0,
  scale: 1, // screen pixels to a map pixel
  width: 1,
  height: 1,
  following: true,
  magnification: 1, // the viewer's zoom, on top of what following chooses

  fitting(width, height) {
    return Math.min(this.width / width, this.height / height);
  },

  limited(scale) {
    return clamp(scale, this.fitting(...game.map.size) * LEAST_MAP_SHARE, MOST_SCALE);
  },

  follow() {
    if (!this.following) return;
    const track = (name) => between(game.camera[name], state.time) / game.camera_steps;
    const size = state.chosen ? [AROUND_CHOSEN_PX, AROUND_CHOSEN_PX] : [track("width"), track("height")];
    [this.x, this.y] = state.chosen ? placeOf(state.chosen, state.time) : [track("x"), track("y")];
    this.scale = this.limited(this.fitting(...size) * this.magnification);
  },

  toMap(x, y) {
    return [this.x + (x - this.width / 2) / this.scale, this.y + (y - this.height / 2) / this.scale];
  },

  /** Unless following, the point of the screen that is given stays where it is. */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const change = this.limited(this.scale * factor) / this.scale;
    this.scale *= change;
    if (this.following) this.magnification *= change;
    else this.pan((x - this.width / 2) * (change - 1), (y - this.height / 2) * (change - 1));
  },

  pan(dx, dy) {
    this.following = false;
    this.x = clamp(this.x + dx / this.scale, 0, game.map.size[0]);
    this.y = clamp(this.y + dy / this.scale, 0, game.map.size[1]);
  },

  showWholeMap() {
    this.following = false;
    [this.x, this.y] = game.map.size.map((length) => length / 2);
    this.scale = this.fitting(...game.map.size);
  },

  toggleFollowing() {
    this.following = !this.following;
    this.magnification = 1;
  },
};

/** Give a canvas one pixel for each of the screen's, and return its pen, which measures in CSS pixels. */
function penFor(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.globalAlpha = 1;
  pen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
  return pen;
}
