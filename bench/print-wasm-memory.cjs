// Prints the size of the wasm's memory at the start, and the highest byte that is not 0 at the end.
// That shows how much was used, which the final size would not: the memory grows in large steps.
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...parameters) => {
  const result = await instantiate(...parameters);
  const exports = Object.values((result.instance ?? result).exports);
  const memory = exports.find((each) => each instanceof WebAssembly.Memory);
  const initial = memory.buffer.byteLength;
  process.on("exit", () => {
    console.error(`memory ${initial} ${new Uint8Array(memory.buffer).findLastIndex(Boolean)}`);
  });
  return result;
};
