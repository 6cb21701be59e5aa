// What emcc and wasm-ld write about the wasm is true of the rewritten wasm, or is left out.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { build, newFolder, run } from "../helpers/build.js";
import { test, testVariants } from "../helpers/variants.js";

const EMSCRIPTEN = { test: [""], matrix: ["oldest", "newest"] };

// conda-forge's oldest cannot rewrite DWARF, with or without emheap. These flags avoid that.
function link(emscripten, flags, settings) {
  const which = emscripten ? { [emscripten]: true } : {};
  return build("inlined.c", { flags: ["-O1", "-sWASM_BIGINT", ...flags], ...which, ...settings });
}

function section(path, name) {
  const [content] = WebAssembly.Module.customSections(
    new WebAssembly.Module(readFileSync(path)),
    name,
  );
  return content && Buffer.from(content);
}

/** The function names in the name section, by index. */
function functionNames(path) {
  const bytes = section(path, "name");
  let at = 0;
  const number = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * number());
  const take = (size) => {
    at += size;
    return bytes.toString("utf8", at - size, at);
  };
  while (number() !== 1) take(number());
  number();
  return new Map(Array.from({ length: number() }, () => [number(), take(number())]));
}

testVariants("-gseparate-dwarf", { emscripten: EMSCRIPTEN }, async ({ emscripten }) => {
  const folder = newFolder();
  const debugFile = `${folder}/app.wasm.debug.wasm`;
  const flags = ["-gseparate-dwarf", "-Wl,--build-id"];

  const kept = await link(emscripten, flags, { options: "stacks=engine", folder });
  assert.equal(section(kept.wasm, "external_debug_info").toString(), "\x13app.wasm.debug.wasm");
  assert.ok(section(debugFile, ".debug_line").includes("inlined.c"));
  assert.deepEqual(section(debugFile, "build_id"), section(kept.wasm, "build_id"));

  const dropped = await link(emscripten, flags, { folder });
  assert.equal(section(dropped.wasm, "external_debug_info"), undefined);
  assert.ok(!existsSync(debugFile));
  assert.equal((await run(dropped)).profile.stackOf(101), "main;outer;middle;inner;malloc");
});

testVariants("--emit-symbol-map", { emscripten: EMSCRIPTEN }, async ({ emscripten }) => {
  const app = await link(emscripten, ["--emit-symbol-map"]);
  const lines = readFileSync(`${app.script}.symbols`, "utf8").trim().split("\n");
  const names = [...functionNames(app.wasm)].map(([index, name]) => `${index}:${name}`);
  assert.match(names.at(-1), /emheap_thunk/);
  // wasm-opt, which writes the map for some releases, numbers the functions that share a name.
  const unnumbered = (line) => line.replace(/[_.]\d+$/, "");
  // Any further lines are for the fillers, which have no names.
  assert.deepEqual(lines.slice(0, names.length).map(unnumbered), names.map(unnumbered));
});

test("a build ID is the hash of the final wasm, unless the user has chosen it", async () => {
  const idOf = (app) => section(app.wasm, "build_id").subarray(1);
  const stamped = await link("", ["-Wl,--build-id=sha1"]);
  const id = idOf(stamped);
  const wasm = readFileSync(stamped.wasm);
  wasm.fill(0, wasm.indexOf(id), wasm.indexOf(id) + 20);
  assert.deepEqual(id, createHash("shake256", { outputLength: 20 }).update(wasm).digest());
  assert.equal(idOf(await link("", ["-Wl,--build-id=0xc0ffee"])).toString("hex"), "c0ffee");
});

testVariants(
  "relocations are dropped, because they would point at other code",
  { options: { matrix: ["stacks=stamped", "stacks=engine"] } },
  async ({ options }) => {
    const flags = ["-g", "-Wl,--emit-relocs"];
    assert.ok(section((await link("", flags, { options: null })).wasm, "reloc.CODE"));
    const app = await link("", flags, { options });
    assert.deepEqual(
      [section(app.wasm, "reloc.CODE"), section(app.wasm, "linking")],
      [undefined, undefined],
    );
    await run(app);
  },
);
