// The apps and recordings that the tests of several folders use. Each is made on first use.
import { createRequire } from "node:module";
import { AS_MODULE, build } from "./build.js";
import { once, record, saved } from "./cli.js";
import { writePage } from "./pages.js";

/** programs/cycles.c, with source lines. Its first argument picks how the heap behaves. */
export const cyclesApp = once(() => build("cycles.c", { flags: ["-O1", "-g"] }));
export const recordCycles = async (...parameters) => record(await cyclesApp(), parameters);
/** Ten cycles that lose 16 bytes each. */
export const steady = once(() => recordCycles("steady", 10));
/** A document that is opened, edited and closed, with a mark after each. */
export const edited = once(() => recordCycles("edit"));
export const LOSE = "main;one_cycle;lose;malloc";
export const CACHE = "main;one_cycle;fill_cache;malloc";
export const CHURN = "main;one_cycle;churn;malloc";

export const PTHREADS = ["-O2", "-pthread", "-sPTHREAD_POOL_SIZE=5"];
/** programs/threads.c. At its exit `make` holds 777 bytes on the main thread, and 3003 on others. */
export const threadsApp = () => build("threads.c", { flags: [...PTHREADS, "-sEXIT_RUNTIME"] });

/** programs/library.c, whose functions JS calls. */
export const libraryApp = (options) =>
  build("library.c", { flags: ["-O2", ...AS_MODULE], options });

const GRAPH_FLAGS = [
  "-lembind",
  ...AS_MODULE,
  "-sEXPORTED_FUNCTIONS=_malloc",
  "-sEXPORTED_RUNTIME_METHODS=stackAlloc,HEAPU8",
  "-sALLOW_MEMORY_GROWTH",
];
export const buildGraphApp = (...flags) =>
  build("graph.cpp", { flags: [...flags, ...GRAPH_FLAGS], options: "banner=false" });
export const graphApp = once(() => buildGraphApp("-O2"));

/** programs/runtime_parts.c, with Asyncify, the file system and addFunction. */
export const runtimePartsApp = (settings) =>
  build("runtime_parts.c", {
    flags: [
      "-O2",
      ...AS_MODULE,
      "-sASYNCIFY",
      "-sALLOW_TABLE_GROWTH",
      "-sFORCE_FILESYSTEM",
      "-sEXPORTED_RUNTIME_METHODS=FS,addFunction,removeFunction,ccall,Asyncify",
    ],
    options: "banner=false",
    ...settings,
  });

/** Starts an app that was linked with AS_MODULE, in this process. `app` may be a promise. */
export const instantiate = async (app) => createRequire(import.meta.url)((await app).script)();

/** Saves the recording of a running instance, and returns the file. */
export const recordingOf = (instance) =>
  saved("run.emheap", instance.emheap.exportSnapshot("recording"));

/** An instance of graph.cpp with a block behind each kind of root. */
export async function populatedGraph(app) {
  const instance = await instantiate(app);
  instance.build(100);
  instance.kept = [new instance.Tile(), new instance.Tile()];
  instance.kept[0].lendRow();
  new instance.Tile().delete();
  instance._malloc(4444);
  instance.notify((sprite) => instance.kept.push(sprite));
  return instance;
}

/** A page with two buttons, #clean and #leaky. A click on #leaky loses a Tile of 300 bytes. */
export const spritesApp = once(async () => {
  const app = await build("shared_pointers.cpp", {
    flags: ["-O2", "-lembind", ...AS_MODULE],
  });
  writePage(
    app,
    `<script src="app.js"></script><script>
    create().then((app) => {
      window.app = app;
      document.body.innerHTML = '<button id="clean">a</button><button id="leaky">b</button>';
      clean.onclick = () => { app.makeSprite(); new app.Tile().delete(); };
      leaky.onclick = function forgetful() { app.makeSprite(); new app.Tile(); };
    });</script>`,
  );
  return app;
});

/** programs/library.c as it would ship. */
export const productionApp = (options = "preset=production", ...flags) =>
  build("library.c", {
    flags: [
      "-O2",
      ...AS_MODULE,
      "-sALLOW_MEMORY_GROWTH",
      "-sEXPORTED_RUNTIME_METHODS=HEAPU8",
      ...flags,
    ],
    options,
  });
