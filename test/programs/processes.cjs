// processes.cjs APP PLAN [SHARE]: a family of processes and workers that inherit one EMHEAP_OUT. Each
// instance of library.c keeps 1,000 bytes times its share, and the first process has the share 1.
const { fork, spawnSync } = require("node:child_process");
const { Worker } = require("node:worker_threads");

const [app, plan, share = 1] = process.argv.slice(2);
const asChild = (childShare, childPlan = "alone") => [app, childPlan, String(childShare)];
const QUIET = { stdio: "ignore" };

async function keep(bytes = 1000 * share) {
  const instance = await require(app)();
  instance._leak(bytes);
  instance.emheap.mark("kept");
}

const PLANS = {
  alone: keep,
  twice: () => keep().then(() => keep(1000 * share + 1)),
  // The children start before the parent has an instance.
  fork() {
    for (const each of [2, 3]) fork(__filename, asChild(each));
    return keep();
  },
  // The children end before the parent, and nobody reads their output.
  async sequence() {
    await keep();
    for (const each of [2, 3])
      spawnSync(process.execPath, [__filename, ...asChild(each)], { ...QUIET, cwd: ".." });
  },
  // A test runner, which has no instance of its own.
  runner() {
    for (const each of [2, 3])
      spawnSync(process.execPath, [__filename, ...asChild(each)], { stdio: "inherit" });
  },
  async mixed() {
    await keep();
    fork(__filename, asChild(2, "twice"));
    new Worker(__filename, { argv: asChild(3) });
  },
  // The parent exits while its child is still at work.
  async orphan() {
    await keep();
    fork(__filename, asChild(2, "linger")).on("message", () => process.exit());
  },
  async linger() {
    await keep();
    process.on("disconnect", () => setTimeout(() => {}, 200)).send("kept");
  },
  async killed() {
    await keep();
    process.kill(process.pid, "SIGKILL");
  },
};
PLANS[plan]();
