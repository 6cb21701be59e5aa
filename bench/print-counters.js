process.on("exit", () => console.error(`emheap ${Module.emheap.getSnapshotJson()}`));
