if (
  ENVIRONMENT_IS_NODE &&
  (typeof ENVIRONMENT_IS_PTHREAD === "undefined" || !ENVIRONMENT_IS_PTHREAD)
) {
  process.on("exit", () => console.error(`emheap ${Module.emheap.getSnapshotJson()}`));
}
