// For a page that embeds one replay: it lends the replay its address. See `address.js`.

const replayFrame = () => document.querySelector("iframe");

function tellReplay() {
  replayFrame().contentWindow.postMessage({ replayAddress: location.href }, "*");
  if (location.hash.includes("frame=")) replayFrame().scrollIntoView({ block: "center" });
}

addEventListener("hashchange", tellReplay);
addEventListener("message", ({ source, data }) => {
  if (source !== replayFrame()?.contentWindow) return;
  if (data.replayReady) tellReplay();
  else if (data.replayFragment?.startsWith("#")) history.replaceState(null, "", data.replayFragment);
});
