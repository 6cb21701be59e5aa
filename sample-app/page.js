import createDarkroom from "./darkroom.js";

const BARS = 24;

const darkroom = await createDarkroom();
const editor = new darkroom.Editor();
const element = (id) => document.getElementById(id);
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
let heights = [];

function showHeap() {
  const counters = JSON.parse(darkroom.emheap.getSnapshotJson());
  element("live").textContent = megabytes(counters.liveBytes);
  element("detail").textContent =
    `${counters.liveBlocks} blocks, peak ${megabytes(counters.peakBytes)}`;
  heights = [...heights, counters.liveBytes].slice(-BARS);
  const tallest = Math.max(...heights, 16 * 2 ** 20);
  const bars = heights.map((bytes) => {
    const bar = document.createElement("div");
    bar.style.height = `${(100 * bytes) / tallest}%`;
    return bar;
  });
  element("chart").replaceChildren(...bars);
}

function show() {
  const canvas = element("photo");
  const image = new ImageData(new Uint8ClampedArray(editor.pixels()), canvas.width);
  canvas.getContext("2d").putImageData(image, 0, 0);
  element("undo").disabled = !editor.canUndo();
  showHeap();
}

function applyFilter(event) {
  editor.apply(event.currentTarget.dataset.filter);
  show();
}

for (const button of document.querySelectorAll("button")) {
  if (button.dataset.filter) button.addEventListener("click", applyFilter);
  button.disabled = false;
}
element("undo").addEventListener("click", () => {
  editor.undo();
  show();
});
element("download").addEventListener("click", () => darkroom.emheap.downloadSnapshot());
show();
