// The driver's end inside a page, a worker or a Node process. It finds the profiled instances there.

/** @typedef {ReturnType<typeof makeAgent>} Agent */

/**
 * Its text is sent to the page, so it may use nothing from outside itself.
 * @param {{interval?: number, prefix?: string}} settings With a prefix, recordings go to the console.
 */
export function makeAgent({ interval, prefix }) {
  /** @typedef {import("../api.js").Emheap} Api */
  const log = console.debug.bind(console);
  const later = setTimeout.bind(globalThis);
  /** @type {(milliseconds: number) => Promise<void>} */
  const sleep = (milliseconds) => new Promise((wake) => later(wake, milliseconds));
  /** @type {(api: Api) => import("../bridge/types.js").Control} */
  const controlOf = (api) => Reflect.get(api, Symbol.for("emheap.control"));
  const registry = () => Reflect.get(globalThis, Symbol.for("emheap.instances"));
  /** @type {() => Api[]} */
  const instances = () =>
    (registry()?.entries ?? [])
      .map((/** @type {any} */ entry) => entry.api.deref())
      .filter((/** @type {Api} */ api) => api && controlOf(api).isStarted());
  /** @param {Uint8Array} bytes */
  const toBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

  const attached = new WeakSet();
  let finalized = false;
  const finalizers = new FinalizationRegistry(() => {
    finalized = true;
  });
  const agent = {
    /** @param {Api} api */
    attach(api) {
      if (attached.has(api)) return;
      attached.add(api);
      const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
      if (prefix) {
        controlOf(api).tap((bytes) => {
          for (let at = 0; at < bytes.length; at += 2 ** 19)
            log(`${prefix} ${id} ${toBase64(bytes.subarray(at, at + 2 ** 19))}`);
        });
      }
      if (interval !== undefined) controlOf(api).setInterval(interval);
    },
    status() {
      const counters = instances().map((api) => JSON.parse(api.getSnapshotJson()));
      /** @param {string} key */
      const sum = (key) => counters.reduce((total, each) => total + each[key], 0);
      return {
        isLinked: Boolean(registry()),
        count: counters.length,
        allocated: sum("totalTimesMallocCalled"),
        freed: sum("totalTimesFreeCalled"),
        liveBytes: sum("liveBytes"),
        exitStatus:
          instances()
            .map((api) => controlOf(api).exitStatus())
            .find(Boolean) ?? 0,
      };
    },
    /** Makes garbage whose finalizer tells that a collection has come. */
    dropGarbage() {
      finalized = false;
      finalizers.register({}, 0);
    },
    /** @param {boolean} collected already, from outside */
    async awaitFinalizers(collected) {
      const { gc, TestUtils } = /** @type {any} */ (globalThis);
      if (!collected && !gc && !TestUtils) return false;
      await sleep(0);
      await (gc ? gc() : TestUtils?.gc());
      for (let waited = 0; !finalized && waited < 1000; waited += 5) await sleep(waited && 5);
      await sleep(0);
      return finalized;
    },
    /** @param {string} label */
    mark(label) {
      for (const api of instances()) api.mark(label);
    },
    recordings: () => instances().map((api) => toBase64(api.exportSnapshot("recording"))),
    /** @param {string} [receipt] is logged after the last of the recordings */
    finish(receipt) {
      for (const api of instances()) controlOf(api).finish(true);
      if (receipt) log(receipt);
    },
    newestModule: () =>
      instances()
        .map((api) => controlOf(api).module)
        .pop(),
  };
  if (prefix) globalThis.addEventListener("pagehide", () => agent.finish());
  for (const api of instances()) agent.attach(api);
  return agent;
}

/** @param {Parameters<typeof makeAgent>[0]} settings */
export function agentScript(settings) {
  return `void (globalThis[Symbol.for("emheap.agent")] ??= (${makeAgent})(${JSON.stringify(settings)}));`;
}
