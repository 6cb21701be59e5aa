// listeners.cjs APP: gives listeners.cpp each kind of ill-behaved listener, and prints what the app
// then saw.
const create = require(process.argv[2]);

const [MB, TOO_MUCH] = [2 ** 20, 1e9];

const LISTENERS = {
  none: () => {},
  throws: () => {
    throw new Error("thrown");
  },
  "throws what has no text": () => {
    throw Object.create(null);
  },
  rejects: async () => {
    throw new Error("rejected");
  },
  traps: (app) => app._trap_with_frame(),
  "allocates often": (app) => {
    for (let i = 0; i < 500; i++) app._take(8);
  },
  "allocates too much": (app) => app._take(TOO_MUCH),
  "allocates too much with new": (app) => app._take_or_abort(TOO_MUCH),
  "causes its own event": (app) => {
    app.emheap.setLimit(1);
    app._take(24 * MB);
  },
  "takes snapshots": (app) => {
    app.emheap.mark("listener", { heapGraph: true });
    for (const format of ["recording", "pprof"]) app.emheap.exportSnapshot(format);
  },
};

const ACTIONS = {
  "out-of-memory": (app) => app._take(TOO_MUCH),
  abort: (app) => app._take_or_abort(TOO_MUCH),
  grow: (app) => app._take(20 * MB),
  limit: (app) => {
    app.emheap.setLimit(1000);
    return app._take(2000);
  },
};

async function play(action, listener) {
  const seen = { aborts: 0, calls: [] };
  const app = await create({ onAbort: () => seen.aborts++, printErr: () => {} });
  app.emheap.on(action === "abort" ? "out-of-memory" : action, (event) => {
    seen.calls.push(event.aborting ?? event.type);
    return listener(app);
  });
  const before = app._stack_left();
  try {
    seen.result = ACTIONS[action](app);
    seen.stackLost = before - app._stack_left();
  } catch (error) {
    seen.result = error.name;
  }
  return seen;
}

(async () => {
  const results = {};
  for (const action of Object.keys(ACTIONS)) {
    results[action] = {};
    for (const [name, listener] of Object.entries(LISTENERS))
      results[action][name] = await play(action, listener);
  }
  console.log(JSON.stringify(results));
})();
