// Runs src/attach on a module's bytes.
import { messageOf } from "../bridge/console.js";
import { startHookAdder, textAt } from "./programs.js";

// The C library is called on to print and exit only when malloc has failed.
function outOfMemory() {
  throw new Error("there is not enough memory to add the hooks");
}

/**
 * Gives the new module, or else the reason why there is none. That is empty if it is not worth a word.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {{hooked?: Uint8Array<ArrayBuffer>, reason?: string}}
 */
export function addHooks(bytes) {
  try {
    const adder = startHookAdder({
      env: { emscripten_notify_memory_growth: () => {} },
      wasi_snapshot_preview1: new Proxy({}, { get: () => outOfMemory }),
    });
    const { memory } = adder;
    adder._initialize();
    const address = adder.reserve(bytes.length) >>> 0;
    new Uint8Array(memory.buffer, address).set(bytes);
    const reason = adder.addHooks();
    if (reason) return { reason: textAt(memory, reason) };
    // A damaged module may name a local or a global that only the new one has.
    if (!WebAssembly.validate(bytes)) return { reason: "the engine finds it invalid" };
    return { hooked: new Uint8Array(memory.buffer, adder.outputStart() >>> 0, adder.outputSize()) };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}
