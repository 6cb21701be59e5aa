// Reads the text of a stack, for engines that have nothing better than Error's `stack`.
//
//     V8        at app.wasm.ns::push(int, char const*) (URL:wasm-function[8]:0x2f6)
//     Firefox   app.wasm.ns::push(int, char const*)@URL:wasm-function[8]:0x2f6
//
// Names and URLs may both hold spaces, brackets and `@`, so a location is known by its scheme.
const V8_LINE = /^\s+at (?:(.*?) \((?=[a-z][\w+.-]+:[^:]|\/|[A-Z]:\\|eval at |<anon)(.*)\)|(.*))$/;
const AT_SIGN_LINE = /^(.*?)@(?=[a-z][\w+.-]+:|$)(.*)$|^(.*?)@(.*)$/;
const WASM_LOCATION = /^(.*):wasm-function\[(\d+)\]:(0x[0-9a-f]+)$/;

/**
 * @param {string} stack
 * @returns {import("./types.js").EngineFrame[]} innermost first
 */
export function parseStackText(stack) {
  const frames = [];
  for (const line of stack.split("\n")) {
    const v8 = V8_LINE.exec(line);
    const other = v8 ? null : AT_SIGN_LINE.exec(line);
    if (!v8 && !other) continue;
    const name = (v8 ? v8[1] : (other?.[1] ?? other?.[3])) ?? "";
    const location = (v8 ? (v8[2] ?? v8[3]) : (other?.[2] ?? other?.[4])) ?? "";
    const wasm = WASM_LOCATION.exec(location);
    // From here on, the frames are those that once scheduled this task: "async f", "timer*f".
    if (!wasm && /^async |\*/.test(name)) break;
    frames.push({
      isWasm: !!wasm,
      name: name || (wasm ? `wasm-function[${wasm[2]}]` : ""),
      file: wasm ? wasm[1] : location,
      offset: wasm ? Number(wasm[3]) : 0,
    });
  }
  return frames;
}
