// runs.cjs APP PLAN [BYTES]: runs of library.c that end in some way, or have several instances.
const { fork } = require("node:child_process");
const { Worker, parentPort } = require("node:worker_threads");

const [app, plan, bytes = 0] = process.argv.slice(2);

/** Makes an instance, which loses `lost` bytes in each cycle. */
async function work(lost = Number(bytes), cycles = 5) {
  const instance = await require(app)();
  for (let cycle = 0; cycle < cycles; cycle++) {
    instance._release(instance._leak(100));
    if (lost > 0) instance._leak(lost);
    instance.emheap.mark("cycle");
  }
  return instance;
}

const forever = () => setInterval(() => {}, 1000);

const PLANS = {
  alone: work,
  trap: async () => (await work())._trap(),
  async abort() {
    const instance = await work();
    try {
      instance._give_up();
    } catch {
      // The process goes on, and ends with status 0.
    }
  },
  overflow: async () => (await work())._leak_below(70, 1),
  throws: () => work().then(() => JSON.parse("{")),
  killed: () => work().then(() => process.kill(process.pid, "SIGKILL")),
  killedEarly: () => work(0, 0).then(() => process.kill(process.pid, "SIGKILL")),
  endless: () => work().then(forever),
  waits: () => work().then(() => parentPort.postMessage(forever() && "ready")),
  // A clean instance, a leaking one, a brief one, a child, and a worker that is terminated.
  async family() {
    await work();
    await work(700);
    await work(0, 1);
    fork(__filename, [app, "alone", "2000"]);
    const worker = new Worker(__filename, { argv: [app, "waits", "3000"] });
    worker.on("message", () => worker.terminate());
  },
};
PLANS[plan]();
