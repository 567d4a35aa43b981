// The layers that the viewer can switch, and their switches.
//
// A layer has a `name`, a `level` ("ground", "fog" or "units"), `draw(units)`, and `key()`, which gives its rows of the key.
// It may give `facts(unit)` and `details(unit)` for the panel, and `absence()`, which says why it shows nothing now.

const TRAIL_POINTS = 10;

/** In a crowd they are straight. */
function drawTrails(units) {
  const points = crowded ? 1 : TRAIL_POINTS;
  const trace = (unit) => {
    const earlier = (point) => unit.placeAt(unit.game.time - (point * lasting.trail) / unit.game.stride / points);
    if (apart(unit.place, earlier(points)) < radiusOf(unit.kind)) return;
    pen.moveTo(...unit.place);
    for (let point = 1; point <= points; point++) pen.lineTo(...earlier(point));
  };
  colours.players.forEach((colour, player) => stroke(colour, 1.5, 0.35, () => units.filter((unit) => unit.player === player && !unit.kind.launched).forEach(trace)));
}

function drawRanges(units) {
  for (const unit of units) {
    for (const [against, weapon] of Object.entries(unit.kind.weapons)) {
      for (const reach of [weapon.range, weapon.min_range].filter(Boolean)) {
        markRange(unit.place, unit.kind.box, reach, unit.colour, against === "air", unit === state.chosen ? 0.8 : 0.3);
      }
    }
  }
}

function drawTargets(units) {
  for (const unit of units) {
    const target = unit.named("target");
    if (target) markTarget(unit.place, target.place, unit.colour);
  }
}

const COMMON_LAYERS = [
  { name: "Trails", level: "units", draw: drawTrails, onAtFirst: ownGame.tallies[0][0] + ownGame.tallies[1][0] <= CROWD },
  { name: "Ranges", level: "units", draw: drawRanges, onAtFirst: false },
  { name: "Targets", level: "units", draw: drawTargets, onAtFirst: false },
];
const OVERLAY_MAKERS = { influence: influenceLayer, forces: forcesLayer, directions: directionsLayer };
const bothSidesThink = new Set(games.flatMap((game) => game.overlays.map((data) => data.player))).size > 1;

function overlayLayer(game, data) {
  const layer = OVERLAY_MAKERS[data.kind](game, data);
  const name = bothSidesThink ? `${layer.name} (${SIDES[data.player]})` : layer.name;
  return { ...layer, name, player: data.player, onAtFirst: !bothSidesThink || data.player === 0 };
}

/** Games that lie side by side share the switch of each name. */
const switches = [];

function switchFor({ name, level, onAtFirst }) {
  const id = name.toLowerCase().match(/\w+/g).join("-");
  if (!switches.some((each) => each.id === id)) switches.push({ id, name, level, onAtFirst, on: onAtFirst });
  return switches.find((each) => each.id === id);
}

/** Only one side's sight is shown at a time. */
function flip(each) {
  const on = !each.on;
  if (each.level === "fog") for (const other of switches) other.on &&= other.level !== "fog";
  each.on = on;
}

for (const game of games) {
  const sights = replay.conceals ? [0, 1].map((player) => sightLayer(game, player)) : [];
  const layers = [...COMMON_LAYERS, ...game.overlays.map((data) => overlayLayer(game, data)), ...sights];
  game.layers = layers.map((layer) => ({ ...layer, switch: switchFor(layer) }));
}
