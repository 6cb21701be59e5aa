// The agent: the part of `emheap run` and of the test helpers that runs beside the app, in a
// page, a worker or a Node process. It finds the profiled instances there, and acts on all of them.
// driver.js calls it from outside.

/** @typedef {ReturnType<typeof makeAgent>} Agent */

/**
 * @typedef {object} AgentSettings
 * @property {number} [interval] milliseconds between automatic snapshots
 * @property {string} [prefix] Makes the agent log each recording as it grows, in console lines of
 *   "PREFIX INSTANCE BASE64". "PREFIX INSTANCE" comes first, as the instance starts. After the last
 *   line, `finish` can log "PREFIX" alone.
 */

/**
 * This function's source text is sent to the page, so it may use nothing from outside itself.
 * @param {AgentSettings} settings
 * @param {object} [local] what only a caller in the same thread can give
 * @param {import("../api.js").Emheap} [local.only] the one instance to act on
 * @param {(act: () => void, milliseconds: number) => unknown} [local.setTimer]
 */
export function makeAgent({ interval, prefix }, local = {}) {
  /** @typedef {import("../api.js").Emheap} Api */
  // The app may replace these globals later.
  const log = console.debug.bind(console);
  const setTimer = local.setTimer ?? setTimeout.bind(globalThis);
  /** @type {(milliseconds: number) => Promise<void>} */
  const sleep = (milliseconds) => new Promise((wake) => setTimer(wake, milliseconds));
  /** @type {(api: Api) => import("../bridge/types.js").Control} */
  const controlOf = (api) => Reflect.get(api, Symbol.for("emheap.control"));
  // The bridge makes the registry when a profiled script loads, before its wasm has started.
  const registry = () => Reflect.get(globalThis, Symbol.for("emheap.instances"));
  /** @type {() => Api[]} */
  const created = () =>
    local.only
      ? [local.only]
      : (registry()?.entries ?? []).flatMap((/** @type {any} */ entry) => entry.api.deref() ?? []);
  const instances = () => created().filter((api) => controlOf(api).isStarted());
  /** @param {Uint8Array} bytes */
  const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

  // Notes the first use of a FinalizationRegistry here, and then takes itself out of the way.
  const watchFinalizers = () => {
    const { prototype } = FinalizationRegistry;
    const watch = { isUsed: false, register: prototype.register };
    /** @type {(this: unknown, ...parameters: unknown[]) => void} */
    const register = function (...parameters) {
      watch.isUsed = true;
      if (prototype.register === register) prototype.register = watch.register;
      Reflect.apply(watch.register, this, parameters);
    };
    Reflect.set(prototype, "register", register);
    return watch;
  };
  const shared = /** @type {Record<symbol, ReturnType<typeof watchFinalizers>>} */ (
    /** @type {unknown} */ (globalThis)
  );
  shared[Symbol.for("emheap.finalizers")] ??= watchFinalizers();
  const finalizerWatch = shared[Symbol.for("emheap.finalizers")];

  // An engine with no gc() still collects once enough memory has been dropped. These pages are never
  // touched, so they cost address space and nothing else.
  const dropMemory = () => {
    try {
      new ArrayBuffer(2 ** 27);
    } catch {
      // An engine collects before it refuses.
    }
  };

  const attached = new WeakSet();
  let finalized = false;
  const finalizers = new FinalizationRegistry(() => {
    finalized = true;
  });
  const agent = {
    /**
     * The bridge calls this as each instance starts.
     * @param {Api} api
     */
    attach(api) {
      if (attached.has(api)) return;
      attached.add(api);
      const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
      if (prefix) {
        controlOf(api).deferExitMark?.();
        log(`${prefix} ${id}`);
        controlOf(api).tap((bytes) => {
          for (let at = 0; at < bytes.length; at += 2 ** 19)
            log(`${prefix} ${id} ${toBase64(bytes.subarray(at, at + 2 ** 19))}`);
        });
      }
      if (interval !== undefined) controlOf(api).setInterval(interval);
    },
    /** Sums over the instances that have started. */
    status() {
      const counters = instances().map((api) => JSON.parse(api.getSnapshotJson()));
      /** @param {string} key */
      const sum = (key) => counters.reduce((total, each) => total + each[key], 0);
      return {
        isLinked: Boolean(registry()),
        isStarting: created().length > counters.length,
        usesFinalizers: finalizerWatch.isUsed,
        count: counters.length,
        makers: instances().flatMap((api) => controlOf(api).maker?.() ?? []),
        hasAborted: instances().some((api) => controlOf(api).hasAborted?.()),
        allocated: sum("totalTimesMallocCalled"),
        freed: sum("totalTimesFreeCalled"),
        liveBytes: sum("liveBytes"),
        exitStatus:
          instances()
            .map((api) => controlOf(api).exitStatus())
            .find(Boolean) ?? 0,
      };
    },
    /** @param {boolean} isHeld whether emheap keeps alive the instances that the app has dropped */
    setHeld(isHeld) {
      for (const api of instances()) controlOf(api).setHeld?.(isHeld);
    },
    /** Makes an unreachable object, whose finalizer shows that a collection has happened. */
    dropGarbage() {
      finalized = false;
      finalizerWatch.register.call(finalizers, {}, 0);
    },
    /** Collects garbage, and returns whether the finalizer of `dropGarbage` has run. */
    async awaitFinalizers() {
      const { gc, TestUtils } = /** @type {any} */ (globalThis);
      await sleep(0);
      await (gc ? gc() : TestUtils?.gc());
      for (let turn = 0; !finalized && turn < 200; turn++) {
        if (!gc && !TestUtils && turn % 4 === 1) dropMemory();
        await sleep(turn && 5);
      }
      await sleep(0);
      return finalized;
    },
    /** @param {string} label */
    mark(label) {
      for (const api of instances()) api.mark(label);
    },
    /** Adds a mark with a heap graph to each recording that can have one. */
    addGraphs() {
      for (const api of instances()) {
        try {
          api.mark("failed", { heapGraph: true });
        } catch {
          // The build is sampled, or this is not its main thread.
        }
      }
    },
    /** Each instance's recording so far, in base64. */
    recordings: () => instances().map((api) => toBase64(api.exportSnapshot("recording"))),
    /**
     * Ends each recording, with a heap graph.
     * @param {boolean} [acknowledge] whether to log that nothing more will come
     */
    finish(acknowledge) {
      for (const api of instances()) controlOf(api).finish(true);
      if (acknowledge) log(prefix);
    },
    /** Emscripten's Module object, of the instance that was made last. */
    newestModule: () =>
      instances()
        .map((api) => controlOf(api).module)
        .pop(),
  };
  if (prefix) globalThis.addEventListener("pagehide", () => agent.finish());
  for (const api of instances()) agent.attach(api);
  return agent;
}

/**
 * A script that makes the agent of the page or worker that runs it, unless there is one.
 * @param {AgentSettings} settings
 */
export function agentScript(settings) {
  return `void (globalThis[Symbol.for("emheap.agent")] ??= (${makeAgent})(${JSON.stringify(settings)}));`;
}
