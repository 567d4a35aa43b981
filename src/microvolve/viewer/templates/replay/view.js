// The part of the map that a game's canvas shows.

const MOST_SCALE = 8;
const LEAST_MAP_SHARE = 0.5; // of the canvas, when zoomed right out
const AROUND_CHOSEN_PX = 560;
const SETTLING_FRAMES = 24; // in which most of the slack is taken up
const NO_SLACK = { x: 0, y: 0, zoom: 0 };

/** While following, it holds the chosen unit or else the action. */
class View {
  x = 0;
  y = 0;
  scale = 1; // screen pixels to a map pixel
  width = 1;
  height = 1;
  following = true;
  closeScale = null; // at which it follows a unit; null for the usual
  slack = NO_SLACK; // how far it is from where following would put it, so that it never jumps

  constructor(game) {
    this.game = game;
  }

  get followed() {
    return state.chosen?.game === this.game ? state.chosen : null;
  }

  fitting(width, height) {
    return Math.min(this.width / width, this.height / height);
  }

  limited(scale) {
    return clamp(scale, this.fitting(...map.size) * LEAST_MAP_SHARE, MOST_SCALE);
  }

  /** Where following would put it, as x, y and scale. */
  aim() {
    if (this.followed) return [...this.followed.place, this.closeScale ?? this.fitting(AROUND_CHOSEN_PX, AROUND_CHOSEN_PX)];
    const track = (name) => between(this.game.camera[name], this.game.time) / replay.camera_steps;
    return [track("x"), track("y"), this.fitting(track("width"), track("height"))];
  }

  follow() {
    if (!this.following) return;
    const { slack } = this;
    const [[x, y, scale], left] = [this.aim(), Math.exp(-Math.abs(state.frame - (slack.frame ?? 0)) / SETTLING_FRAMES)];
    Object.assign(this, { x: x + left * slack.x, y: y + left * slack.y, scale: this.limited(scale * Math.exp(left * slack.zoom)) });
    this.slack = { x: left * slack.x, y: left * slack.y, zoom: left * slack.zoom, frame: state.frame };
  }

  /** Stay put for now, although what is followed has changed. */
  holdStill() {
    this.closeScale = this.scale;
    const [x, y, scale] = this.aim();
    this.slack = { x: this.x - x, y: this.y - y, zoom: Math.log(this.scale / scale), frame: state.frame };
  }

  setFollowing(following) {
    Object.assign(this, { following, slack: NO_SLACK, closeScale: null });
  }

  toMap([x, y]) {
    return [this.x + (x - this.width / 2) / this.scale, this.y + (y - this.height / 2) / this.scale];
  }

  shows([x, y], margin) {
    return Math.abs(x - this.x) < this.width / 2 / this.scale + margin && Math.abs(y - this.y) < this.height / 2 / this.scale + margin;
  }

  /** A place on the map stays where it is on the screen. Only a chosen unit is still followed afterwards. */
  zoom(factor, [x, y] = this.focus()) {
    const change = this.limited(this.scale * factor) / this.scale;
    Object.assign(this, { x: x + (this.x - x) / change, y: y + (this.y - y) / change, scale: this.scale * change });
    this.following &&= Boolean(this.followed);
    this.holdStill();
  }

  /** What to zoom in on when nothing is pointed at: the chosen unit, or the unit nearest to the middle. */
  focus() {
    const offCentre = ([x, y]) => Math.hypot(x - this.x, y - this.y);
    const inView = (units) => units.map((unit) => unit.place).filter((place) => this.shows(place, 0));
    const places = inView(this.game.living).sort((one, other) => offCentre(one) - offCentre(other));
    return inView([this.followed].filter(Boolean))[0] ?? places[0] ?? [this.x, this.y];
  }

  lookAt(x, y, scale = this.scale) {
    Object.assign(this, { following: false, x: clamp(x, 0, map.size[0]), y: clamp(y, 0, map.size[1]), scale: this.limited(scale) });
  }

  pan(dx, dy) {
    this.lookAt(this.x + dx / this.scale, this.y + dy / this.scale);
  }

  showWholeMap() {
    this.lookAt(map.size[0] / 2, map.size[1] / 2, this.fitting(...map.size));
  }
}

const views = games.map((game) => (game.view = new View(game)));
