// What each recording's program is made to do. A story gets the instance's Module.
const CYCLES = 10;

function repeat(app, work) {
  app.emheap.mark("cycles-start");
  for (let cycle = 1; cycle <= CYCLES; cycle++) {
    work(cycle);
    app.emheap.mark("cycle");
  }
}

function useEditor(app, leaks) {
  app._open_document();
  app.emheap.mark("opened", { heapGraph: true });
  repeat(app, function onEdit() {
    app._edit(leaks);
  });
  app._close_page();
  app.emheap.mark("closed", { heapGraph: true });
}

const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

globalThis.stories = {
  leaky: (app) => useEditor(app, 1),
  clean: (app) => useEditor(app, 0),

  "high-water"(app) {
    globalThis.m(app); // load_video(20), from the minified script in play.cjs
    app.emheap.mark("loaded");
    app._free_all();
  },
  fragmented: (app) => app._fragment(),
  "out-of-memory"(app) {
    app._load_video(3);
    app._load_video(100);
    repeat(app, () => {});
  },
  sampled: (app) => app._fragment(),
  untracked: (app) => app._hoard(),
  async interval(app) {
    for (let i = 0; i < 3; i++) {
      app._load_video(1);
      await sleep(100);
    }
  },

  async threads(app) {
    app._run_threads();
    await sleep(100);
    app.emheap.mark("joined", { heapGraph: true });
  },

  outside(app) {
    globalThis.handles = [];
    app.selectCircle();
    app.FS.mkdir("/logs");
    repeat(app, function onFrame(cycle) {
      app.FS.writeFile(`/logs/${cycle}.txt`, "x".repeat(300));
      const scratch = app.stackAlloc(32);
      app.HEAPU8.fill(0, scratch, scratch + 32);
      app.makeTextures();
      app.keepValue({});
      handles.push(new app.Tile(), app.makeSprite());
    });
    app._malloc(77);
    app.emheap.mark("drawn", { heapGraph: true });
  },
};
