process.on("exit", () => {
  require("node:fs").writeFileSync("heap.PerfView.json", Module.emheap.exportSnapshot("perfview"));
});
