// The API calls that sample for a length of time: collectPerfCounters and collectCpuSamples.

const COUNTER_SAMPLE_MS = 100;

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** @param {{durationSeconds?: number}} options */
function durationOf({ durationSeconds = 5 }) {
  if (!(typeof durationSeconds === "number" && durationSeconds > 0 && durationSeconds <= 86400)) {
    throw new RangeError("durationSeconds must be a number above 0, and at most a day.");
  }
  return durationSeconds * 1000;
}

/**
 * @param {() => object} read
 * @param {{durationSeconds?: number, format?: string}} options
 */
export async function collectCounters(read, { format = "json", ...options }) {
  const duration = durationOf(options);
  if (format !== "json" && format !== "csv") {
    throw new TypeError(`"${format}" is no format for counters. Use "json" or "csv".`);
  }
  const start = performance.now();
  const samples = [{ timeMs: 0, ...read() }];
  for (let timeMs = 0; timeMs < duration; ) {
    await sleep(Math.min(COUNTER_SAMPLE_MS, duration - timeMs));
    timeMs = Math.round(performance.now() - start);
    samples.push({ timeMs, ...read() });
  }
  if (format === "json") return JSON.stringify(samples);
  return [Object.keys(samples[0]), ...samples.map(Object.values)].map((row) => `${row}\n`).join("");
}

/**
 * @param {typeof import("node:inspector")} inspector
 * @param {number} duration
 */
async function sampleInNode(inspector, duration) {
  const session = new inspector.Session();
  /** @type {(method: string) => Promise<any>} */
  const post = (method) =>
    new Promise((done, fail) =>
      session.post(method, (error, result) => (error ? fail(error) : done(result))),
    );
  session.connect();
  try {
    await post("Profiler.enable");
    await post("Profiler.start");
    await sleep(duration);
    return (await post("Profiler.stop")).profile;
  } finally {
    session.disconnect();
  }
}

/**
 * The JS Self-Profiling API's trace, as a .cpuprofile.
 * @param {import("./types.js").SelfProfile} trace
 * @param {number} start
 */
function asCpuProfile({ resources, frames, stacks, samples }, start) {
  /** @type {(frame: import("./types.js").SelfProfile["frames"][0], id: number) => any} */
  const node = ({ name, resourceId = -1, line = 0, column = 0 }, id) => {
    const place = {
      url: resources[resourceId] ?? "",
      lineNumber: line - 1,
      columnNumber: column - 1,
    };
    return { id, callFrame: { functionName: name, scriptId: "0", ...place }, children: [] };
  };
  const nodes = [
    { name: "(root)" },
    { name: "(idle)" },
    ...stacks.map((stack) => frames[stack.frameId]),
  ].map((frame, i) => node(frame, i + 1));
  nodes[0].children.push(2);
  for (const [i, { parentId = -2 }] of stacks.entries()) nodes[parentId + 2].children.push(i + 3);
  const times = [start, ...samples.map((sample) => sample.timestamp)].map((ms) =>
    Math.round(ms * 1000),
  );
  return {
    nodes,
    startTime: times[0],
    endTime: Math.round(performance.now() * 1000),
    samples: samples.map(({ stackId = -1 }) => stackId + 3),
    timeDeltas: times.slice(1).map((time, i) => time - times[i]),
  };
}

/** @param {number} duration */
async function sampleInBrowser(duration) {
  const start = performance.now();
  let profiler;
  try {
    profiler = new (Reflect.get(globalThis, "Profiler"))({
      sampleInterval: 1,
      maxBufferSize: duration + 1000,
    });
  } catch {
    throw new Error(
      'The engine offers no profiler here. Use Chromium and serve the page with "Document-Policy: js-profiling", or use Node 20.16 or later, `emheap run --cpu` or the DevTools Performance panel.',
    );
  }
  await sleep(duration);
  return asCpuProfile(await profiler.stop(), start);
}

/** @param {{durationSeconds?: number}} options */
export async function collectCpu(options) {
  const duration = durationOf(options);
  const inspector = globalThis.process?.getBuiltinModule?.("node:inspector");
  const profile = await (inspector ? sampleInNode(inspector, duration) : sampleInBrowser(duration));
  return new TextEncoder().encode(JSON.stringify(profile));
}
