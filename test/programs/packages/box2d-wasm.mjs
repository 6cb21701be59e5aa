import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const wasmBinary = readFileSync(require.resolve("box2d-wasm/dist/umd/Box2D.simd.wasm"));
const box2d = await require("box2d-wasm")({ wasmBinary });

export default function act(isMended) {
  const gravity = new box2d.b2Vec2(0, 10); // leak
  const world = new box2d.b2World(gravity);
  world.Step(1 / 60, 3, 2);
  for (const each of isMended ? [world, gravity] : [world]) box2d.destroy(each);
}
