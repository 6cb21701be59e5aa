// Under Node, --memoryprofiler installs no hooks, because it has no page to draw on. This installs
// its own hooks without the page, and lets its stacks be whole, as emheap's are.
Error.stackTraceLimit = Number.POSITIVE_INFINITY;
Module.onMalloc = emscriptenMemoryProfiler.onMalloc;
Module.onRealloc = emscriptenMemoryProfiler.onRealloc;
Module.onFree = emscriptenMemoryProfiler.onFree;
process.on("exit", () => {
  console.error(`memoryprofiler saw ${emscriptenMemoryProfiler.totalTimesMallocCalled}`);
});
