if (globalThis.emheap) {
  Module.emheap.on("out-of-memory", () => {
    throw new Error("a faulty listener");
  });
  Module.emheap.on("out-of-memory", (event) => console.error(`event ${JSON.stringify(event)}`));
  Module.emheap.on("out-of-memory", () => console.error("removed"))();
}
