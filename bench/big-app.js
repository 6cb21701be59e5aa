// A big app from end to end: generates an embind module of over 20 MB, links it with -g, runs it out
// of memory in Chromium, and looks for the guilty JS line in the download.
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { serve } from "../js/session/serve.js";
import { downloadFrom, launchChromium } from "../scripts/browser.js";
import { weightsByStack } from "../scripts/speedscope-file.js";
import { formatSpread, judge, judgeAtMost, median, printTable } from "./measure.js";
import { folder as benchFolder, VARIANTS } from "./programs.js";

const FILES = 24;
const STEPS = 2000;
const folder = `${benchFolder}/big`;

const PAGE = `function inspectAll(app) {
  for (let i = 0; i < ${FILES}; i++) {
    const part = new app[\`Part\${i}\`]();
    part.run(i);
    part.delete();
  }
}
function drawFrame(part) {
  return part.texture; // guilty
}
async function start() {
  const app = await create();
  inspectAll(app);
  for (const part = new app.Part7(); ; ) drawFrame(part);
}
`;

function sourceOf(file) {
  const steps = Array.from({ length: STEPS }, (_, i) => {
    const next = i % 20 === 19 ? "x" : `step${i + 1}(x)`;
    return `int step${i}(int x) {
  Cell *cell = new Cell{x * ${i + 3}, x ^ ${i}};
  for (int k = 0; k < cell->b % 3; k++) cell->a += (cell->a >> ${i % 7}) * k + ${file};
  x = cell->a > ${i} ? cell->a - cell->b : cell->b + ${i};
  delete cell;
  return ${next} % 1000;
}`;
  }).reverse();
  const calls = Array.from({ length: STEPS / 20 }, (_, i) => `x = step${20 * i}(x);`);
  return `#include <emscripten/bind.h>
namespace part${file} {
struct Cell { int a, b; };
${steps.join("\n")}
struct Texture { char pixels[16384]; };
struct Part {
  Texture texture;
  int run(int x) { ${calls.join(" ")} return x; }
};
EMSCRIPTEN_BINDINGS(part${file}) {
  emscripten::class_<Texture>("Texture${file}");
  emscripten::class_<Part>("Part${file}").constructor().function("run", &Part::run).property("texture", &Part::texture);
}
}
`;
}

async function compileAll() {
  const objects = Array.from({ length: FILES }, (_, file) => `${folder}/part${file}.o`);
  const pending = objects.map((_, file) => file);
  const compileSome = async () => {
    for (let file = pending.pop(); file !== undefined; file = pending.pop()) {
      const source = `${folder}/part${file}.cpp`;
      const text = sourceOf(file);
      if (existsSync(objects[file]) && readFileSync(source, "utf8") === text) continue;
      writeFileSync(source, text);
      await promisify(execFile)("em++", ["-g", "-c", source, "-o", objects[file]]);
    }
  };
  await Promise.all([compileSome(), compileSome()]);
  return objects;
}

function timeLink(objects, name, flags) {
  const start = performance.now();
  const common = ["-lembind", "-sMODULARIZE", "-sEXPORT_NAME=create", "-sINITIAL_MEMORY=64MB"];
  execFileSync("em++", [...objects, ...common, ...flags, "-o", `${folder}/${name}.js`], {
    stdio: "pipe",
  });
  return (performance.now() - start) / 1000;
}

async function runOutOfMemory() {
  writeFileSync(`${folder}/page.js`, PAGE);
  writeFileSync(
    `${folder}/index.html`,
    '<script src="app.js"></script><script src="page.js"></script>',
  );
  const server = await serve(folder);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    const download = await downloadFrom(page, () => page.evaluate("start().catch(() => {})"));
    return JSON.parse(readFileSync(await download.path(), "utf8"));
  } finally {
    await browser.close();
    server.close();
  }
}

const megabytes = (name) => statSync(`${folder}/${name}.wasm`).size / 2 ** 20;

/** Leaves the builds in the folder. */
function compareLinks(objects, level, rounds) {
  const pairs = Array.from({ length: rounds }, () => [
    timeLink(objects, "plain", [level]),
    timeLink(objects, "app", [level, VARIANTS.stamped[0]]),
  ]);
  const ratios = pairs.map(([plain, profiled]) => profiled / plain);
  const [plain, profiled] = [0, 1].map((i) => median(pairs.map((pair) => pair[i])).toFixed(1));
  const wasm = `${megabytes("plain").toFixed(1)} → ${megabytes("app").toFixed(1)} MB`;
  return { level, ratios, row: [level, wasm, `${plain} → ${profiled} s`, formatSpread(ratios)] };
}

export async function benchBigApp({ rounds, slowRounds }) {
  mkdirSync(folder, { recursive: true });
  console.error("big app: compiling and linking");
  const objects = await compileAll();
  // Two of the objects are enough to fill emcc's caches.
  for (const level of ["-O2", "-g"]) compareLinks(objects.slice(0, 2), level, 1);
  const links = [compareLinks(objects, "-O2", slowRounds), compareLinks(objects, "-g", rounds)];
  printTable([["big app", "wasm, plain → stamped", "link", ""], ...links.map(({ row }) => row)]);
  const [[stack, bytes]] = weightsByStack(await runOutOfMemory());
  const guilty = `drawFrame (page.js:${PAGE.split("\n").findIndex((line) => line.includes("guilty")) + 1})`;
  for (const { level, ratios } of links)
    judgeAtMost(median(ratios), 1.5, `link time with ${level}`);
  judge(megabytes("app") >= 20, "the big app's wasm is at least 20 MB");
  judge(stack.includes(guilty), `its download puts the most bytes, ${bytes}, under ${guilty}`);
}
