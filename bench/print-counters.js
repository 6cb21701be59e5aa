if (ENVIRONMENT_IS_NODE && require("node:worker_threads").isMainThread) {
  process.on("exit", () => console.error(`emheap ${Module.emheap.getSnapshotJson()}`));
}
