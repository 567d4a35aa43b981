// What one side can see. Tiles out of its sight are dark, and enemies that are hidden from it are faint.

function fogPainter(game, player) {
  const { tile_px: tile, rows, columns, stride, maps } = game.fog;
  const picture = element("canvas", { width: columns, height: rows });
  const [brush, pixels, rowBytes] = [picture.getContext("2d"), new ImageData(columns, rows), Math.ceil(columns / 8)];
  return () => {
    const first = Math.floor(game.sample / stride) * rows;
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const lit = (maps[player][(first + row) * rowBytes + (column >> 3)] >> (column & 7)) & 1;
        pixels.data[4 * (row * columns + column) + 3] = lit ? 0 : 255;
      }
    }
    brush.putImageData(pixels, 0, 0);
    Object.assign(pen, { globalAlpha: replay.opacity.fog, imageSmoothingEnabled: false });
    pen.drawImage(picture, 0, 0, columns * tile, rows * tile);
  };
}

function sightLayer(game, player) {
  const enemy = game.units.find((unit) => unit.player !== player);
  return {
    name: ["Our sight", "Their sight"][player],
    level: "fog",
    viewer: player,
    onAtFirst: player === 0 && Boolean(game.fog),
    draw: game.fog ? fogPainter(game, player) : () => {},
    key: () => [
      game.fog && keyRow(() => block("#000", replay.opacity.fog, MIDDLE[0], 0, ...SWATCH_PX), `Dark ground is out of ${["our", "their"][player]} sight`),
      keyRow(() => drawIcons([{ ...iconOf(enemy.kind, 1 - player), opacity: replay.opacity.unseen }], 9), "An enemy that is unseen or undetected"),
    ],
  };
}

/** Whether it is hidden from a side whose sight is shown. */
function isUnseen(unit) {
  const watched = replay.conceals && unit.game.layers.some((layer) => layer.viewer === 1 - unit.player && layer.switch.on);
  return watched && !(unit.read("seen") && unit.read("detected"));
}
