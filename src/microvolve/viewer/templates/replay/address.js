// The page's address, which names the moment shown: #frame=300&unit=2, and `view=x,y,width` once the viewer has moved.
// An embedded page has no address of its own, so it uses that of the page around it, if that runs `host.js`.

const ADDRESS_MILLISECONDS = 250; // browsers refuse changes that come much faster
const embedded = Boolean(document.querySelector(".embedded"));
let pageAddress = embedded ? null : location.href.split("#")[0];
let writtenFragment = null;
let addressTimer = null;

const prefixOf = (game) => (game === ownGame ? "" : "beside-");

function fragment() {
  const parts = [`frame=${Math.floor(state.frame)}`];
  if (state.chosen) parts.push(`${prefixOf(state.chosen.game)}unit=${state.chosen.slot}`);
  for (const { game, following, x, y, width, scale } of views) {
    if (!following) parts.push(`${prefixOf(game)}view=${[x, y, width / scale].map(Math.round)}`);
  }
  const changed = switches.filter((each) => each.on !== each.onAtFirst);
  if (changed.length) parts.push(`switch=${changed.map((each) => each.id)}`);
  return `#${parts.join("&")}`;
}

function openAt(hash) {
  const given = new URLSearchParams(hash.slice(1));
  const asked = given.has("frame") || given.has("unit") ? given : new URLSearchParams(replay.opening);
  if (asked.has("frame")) seek(Number(asked.get("frame")) || 0);
  else if (embedded) seek(ownGame.frames[ownGame.shots.sample[0] ?? 0]);
  else state.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  moveGames();
  state.chosen = games.map((game) => game.unitIn(Number.parseInt(asked.get(`${prefixOf(game)}unit`)))).find(Boolean) ?? null;
  for (const view of views) {
    const [x, y, width] = (asked.get(`${prefixOf(view.game)}view`) ?? "").split(",").map(Number);
    view.setFollowing(true);
    if (width > 0 && Number.isFinite(x + y)) view.lookAt(x, y, view.width / width);
  }
  for (const each of switches) each.on = each.onAtFirst !== (asked.get("switch") ?? "").split(",").includes(each.id);
  writtenFragment = fragment();
}

/** During play the address names no frame, since any would be stale. */
function writeAddress() {
  const wanted = state.playing ? "#" : fragment();
  if (addressTimer || wanted === writtenFragment) return;
  writtenFragment = wanted;
  if (embedded) parent.postMessage({ replayFragment: wanted }, "*");
  else history.replaceState(null, "", wanted);
  addressTimer = setTimeout(() => {
    addressTimer = null;
    writeAddress();
  }, ADDRESS_MILLISECONDS);
}

/** The link is also shown, since a browser may refuse the clipboard. */
async function copyLink() {
  const box = Object.assign(byId("link"), { value: pageAddress + fragment() });
  byId("sharing").hidden = false;
  box.focus();
  box.select();
  byId("copied").textContent = "Copy this link";
  await navigator.clipboard?.writeText(box.value).then(() => (byId("copied").textContent = "Link copied"), () => {});
}

function bindAddress() {
  byId("copy").hidden = embedded;
  on(byId("link"), "blur", () => (byId("sharing").hidden = true));
  on(window, "hashchange", () => openAt(location.hash));
  on(window, "message", ({ source, data }) => {
    if (!embedded || source !== parent || !data?.replayAddress) return;
    const [address, hash] = data.replayAddress.split("#");
    [pageAddress, byId("copy").hidden] = [address, false];
    if (hash?.includes("frame=")) openAt(`#${hash}`);
  });
  if (embedded) parent.postMessage({ replayReady: true }, "*");
  openAt(location.hash);
}
