// The TypeScript half of the model viewer.
import createEngine from "./engine.js";

interface Mesh {
  subdivide(): void;
  bounds(): { get(index: number): number; delete(): void };
  delete(): void;
}

const MODEL = JSON.stringify({
  positions: Array.from({ length: 300 }, (_, i) => i / 2),
  materials: [
    { name: "brushed aluminium", color: [0.8, 0.8, 0.9] },
    { name: "weathered oak planks", color: [0.5, 0.3, 0.1] },
  ],
});
const THEME = JSON.stringify({ background: "midnight blue", grid: { lines: [1, 10, 100] } });

const engine = await createEngine();
let shown: Mesh | undefined;

function loadMesh(): Mesh {
  return new engine.Mesh(MODEL);
}

function drawThumbnails() {
  for (let angle = 0; angle < 10; angle++) {
    const thumbnail = loadMesh(); // Leak 1: no delete().
    thumbnail.subdivide();
    // Fix: thumbnail.delete();
  }
}

function drawShadow() {
  const shadow = loadMesh(); // Leak 2: no delete().
  shadow.subdivide();
  // Fix: shadow.delete();
}

function measure(mesh: Mesh): number {
  const bounds = mesh.bounds(); // Leak 3: a vector that C++ returns needs delete() too.
  const width = bounds.get(1) - bounds.get(0);
  // Fix: bounds.delete();
  return width;
}

export function openModel(): string {
  engine.setTheme(THEME);
  engine.beginEdit("the garden bench");
  shown = loadMesh();
  shown.subdivide();
  drawThumbnails();
  drawShadow();
  return `The model is ${measure(shown)} wide, on ${engine.background()}.`;
}

export function closeModel() {
  shown?.delete();
  shown = undefined;
  engine.endEdits();
}
