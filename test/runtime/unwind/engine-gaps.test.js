// What some JS engines leave out of a stack. WebKit gives no offsets, no URLs for wasm, and no frames
// for tail calls. Firefox gives no URL for a module that a script has put together. A newer V8
// adds a frame that is not there.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { libraryApp } from "../../helpers/apps.js";
import { browserNamed } from "../../helpers/browsers.js";
import { AS_MODULE, assertStackMode, build, newFolder, succeed } from "../../helpers/build.js";
import { exportFrom, openPage, writePage } from "../../helpers/pages.js";
import { Profile } from "../../helpers/profile.js";
import { testVariants } from "../../helpers/variants.js";

const WEBKIT = { matrix: ["WebKit"] };
const BOTH = { matrix: ["Firefox", "WebKit"] };

const LOADING = { matrix: ["from bytes", "streamed"] };
const LINKS = Array.from({ length: 64 }, (_, i) => `link_${i.toString(8).padStart(2, "0")}`);
const CHAIN = `enter;${LINKS.join(";")}`;

// WebKit leaves a function nameless if it compiles it before the name section, at the end, arrives.
const INSTANTIATE = {
  "from bytes": "WebAssembly.instantiate(bytes, imports)",
  streamed: `WebAssembly.instantiateStreaming(new Response(new ReadableStream({
    async start(stream) {
      stream.enqueue(bytes.slice(0, -1));
      await new Promise((wake) => setTimeout(wake, 300));
      stream.enqueue(bytes.slice(-1));
      stream.close();
    },
  }), { headers: { "Content-Type": "application/wasm" } }), imports)`,
};

/** `script` is the body of an async function. `load(folder)` starts that folder's app. */
async function profileInPage(t, browser, app, script, loading = "from bytes") {
  writePage(
    app,
    `<script>
    async function load(folder) {
      const tag = document.head.appendChild(document.createElement("script"));
      await new Promise((onload) => Object.assign(tag, { onload, src: folder + "/app.js" }));
      const bytes = new Uint8Array(await (await fetch(folder + "/app.wasm")).arrayBuffer());
      const instantiateWasm = (imports, receive) =>
        ${INSTANTIATE[loading]}.then(({ instance }) => receive(instance));
      return (globalThis[folder] = await create({ instantiateWasm }));
    }
    async function act() { ${script} }
    </script>`,
  );
  const { page } = await openPage(t, await browserNamed(browser), app.folder);
  await page.evaluate("act()");
  assertStackMode(JSON.parse(await page.evaluate("getSnapshotJson()")), app.stacks);
  return new Profile(await exportFrom(page));
}

testVariants(
  "stacks=verify accepts lines and inlined frames",
  { browser: WEBKIT },
  async ({ browser }, t) => {
    const flags = ["-O1", "-g", ...AS_MODULE];
    const app = await build("inlined.c", { flags, options: "stacks=verify" });
    const profile = await profileInPage(t, browser, app, 'await load(".");');
    assert.equal(profile.stackOf(101), "main;outer;middle;inner;malloc");
    assert.equal(profile.stackOf(1000), "main;outer;calloc");
  },
);

testVariants("stacks=verify accepts awkward names", { browser: BOTH }, async ({ browser }, t) => {
  const app = await build("names.cpp", { flags: ["-O2", ...AS_MODULE], options: "stacks=verify" });
  const profile = await profileInPage(t, browser, app, 'await load(".");');
  assert.match(profile.stackOf(2304), /^main;größe_測定;operator new/);
});

testVariants(
  "two modules named app.wasm keep their own functions",
  { browser: BOTH, stacks: { matrix: ["stamped", "engine"] } },
  async ({ browser, stacks }, t) => {
    const flags = ["-O1", "-g2", ...AS_MODULE];
    const app = await build("library.c", { flags, options: `stacks=${stacks}` });
    const other = await build("chain.c", { flags, options: null });
    // A custom section of 16 KB moves its code to offsets at which the profiled module has code too.
    const padding = Buffer.concat([Buffer.from([0, 0x80, 0x80, 1]), Buffer.alloc(16384)]);
    const wasm = readFileSync(other.wasm);
    writeFileSync(other.wasm, Buffer.concat([wasm.subarray(0, 8), padding, wasm.subarray(8)]));
    cpSync(other.folder, `${app.folder}/other`, { recursive: true });
    const script = `const [app, other] = [await load("."), await load("other")];
      other.atEnd = () => { app._leak(111); };
      other._enter();`;
    assert.equal(
      (await profileInPage(t, browser, app, script)).stackOf(111),
      `${CHAIN};leak;make;malloc`,
    );
    // A function has its own name or, in WebKit, a number.
    const streamed = await profileInPage(t, browser, app, script, "streamed");
    const names = CHAIN.replace(/\w+/g, "($&|wasm-function\\[\\d+\\])");
    assert.match(streamed.stackOf(111), new RegExp(`^${names};leak;make;malloc$`));
  },
);

testVariants(
  "a module that calls itself through JS has its outer frames",
  { browser: WEBKIT, stacks: { matrix: ["verify", "engine"] }, loading: LOADING },
  async ({ browser, stacks, loading }, t) => {
    const flags = ["-O1", "-g", ...AS_MODULE, "-sEXPORTED_FUNCTIONS=_malloc"];
    const app = await build("chain.c", { flags, options: `stacks=${stacks}` });
    const script = `const app = await load(".");
      app.atEnd = () => { app._malloc(111); };
      app._enter();`;
    const profile = await profileInPage(t, browser, app, script, loading);
    assert.equal(profile.stackOf(111), `${CHAIN};malloc`);
  },
);

testVariants(
  "a wasm whose functions were renumbered after the link gives no wrong frame",
  { browser: WEBKIT },
  async ({ browser }, t) => {
    const app = await libraryApp("stacks=engine");
    const binaryen = (await succeed("em-config", ["BINARYEN_ROOT"])).stdout.trim();
    const flags = [
      "--enable-bulk-memory",
      "--enable-nontrapping-float-to-int",
      "-g",
      "--reorder-functions-by-name",
    ];
    await succeed(`${binaryen}/bin/wasm-opt`, [app.wasm, ...flags, "-o", app.wasm]);
    const profile = await profileInPage(t, browser, app, '(await load("."))._leak(111);');
    assert.equal(profile.stackOf(111), "leak;make;malloc");
  },
);

testVariants(
  "a stack as deep as Firefox's limit is whole in another engine",
  { browser: WEBKIT },
  async ({ browser }, t) => {
    const flags = ["-O2", ...AS_MODULE, "-sSTACK_SIZE=1MB"];
    const app = await build("library.c", { flags, options: "stacks=engine" });
    const script = `const app = await load(".");
      for (let depth = 100; depth < 130; depth++) app._leak_below(depth, depth);`;
    const profile = await profileInPage(t, browser, app, script);
    for (let depth = 100; depth < 130; depth++)
      assert.equal(profile.stackOf(depth), `${"leak_below;".repeat(depth)}make;malloc`);
  },
);

testVariants(
  "a tail call in strict code loses only the frame that made it",
  { browser: WEBKIT },
  async ({ browser }, t) => {
    const script = `"use strict";
      const app = await load(".");
      function direct() { app._leak(111); }
      function tail() { return direct(); }
      function outer() { tail(); }
      outer();`;
    const profile = await profileInPage(t, browser, await libraryApp("stacks=engine"), script);
    const [[stack]] = profile.wholeStacks();
    assert.equal(stack.replace(/ \(.*?\)/g, ""), "act;outer;direct;leak;make;malloc");
  },
);

testVariants(
  "the inlined target of an indirect call that went elsewhere is in no stack",
  { engine: { matrix: ["the newest Node"] } },
  async () => {
    const app = await build("changing_callback.c", { flags: ["-O2"], options: "stacks=engine" });
    const out = `${newFolder()}/heap.speedscope.json`;
    await succeed("node-new", ["--wasm-sync-tier-up", app.script], { env: { EMHEAP_OUT: out } });
    assert.equal(new Profile(readFileSync(out)).stackOf(77), "main;dispatch;large;malloc");
  },
);
