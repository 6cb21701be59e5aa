// The two C programs that attaching needs. The build puts their wasm into the bundle.

import runtime from "../../dist/attached-runtime.wasm";
import adder from "../../dist/hook-adder.wasm";

// These are taken before intercept.js replaces them.
const { Instance, Module } = WebAssembly;

/** @param {string} base64 */
function program(base64) {
  /** @type {WebAssembly.Module | undefined} */
  let module;
  /** @param {WebAssembly.Imports} imports */
  return (imports) => {
    if (!module) {
      const text = atob(base64);
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      module = new Module(bytes);
    }
    return /** @type {Record<string, any>} */ (new Instance(module, imports).exports);
  };
}

/** Each gives the exports of a new instance. src/attach/wasm and src/runtime/attached define them. */
export const [startHookAdder, startRuntime] = [adder, runtime].map(program);

/**
 * The C string at an address.
 * @param {WebAssembly.Memory} memory
 * @param {number} address
 */
export function textAt(memory, address) {
  const bytes = new Uint8Array(memory.buffer, address >>> 0);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}
