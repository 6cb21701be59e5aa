process.on("exit", () => {
  if (globalThis.emheap) console.error(`counters ${globalThis.emheap.getSnapshotJson()}`);
});
