// Reads the text of a stack, for engines that have nothing better than Error's `stack`.
//
//     V8        at app.wasm.ns::push(int, char const*) (URL:wasm-function[8]:0x2f6)
//     Firefox   app.wasm.ns::push(int, char const*)@URL:wasm-function[8]:0x2f6
//               Editor$apply@URL line 12 > Function:8:10
//     Safari    push@app.wasm:wasm-function[8]     8@<?>:wasm-function[8]
//     (older)   <?>.wasm-function[8 or push]@[wasm code]
//
// Names and URLs may both hold spaces, brackets and `@`, so a location is known by its scheme.
const V8_LINE =
  /^\s+at (?:(.*?) \((?=[a-z][\w+.-]+:[^:]|\/|[A-Za-z]:\\|\\\\|eval at |<anon)(.*)\)|(.*))$/;
const AT_SIGN_LINE = /^(.*?)@(?=[a-z][\w+.-]+:|$)(.*)$|^(.*?)@(.*)$/;
// How a function that awaits is marked: "at async f" in V8, "async*f" in Firefox, "async f" in Safari.
const AWAITING = /^(\s+at )?async[ *](?!\()/;
const WASM_LOCATION = /^(.*):wasm-function\[(\d+)\](?::(0x[0-9a-f]+))?$/;
const SAFARI_WASM_NAME = /^(.*?)\.wasm-function\[(?:(\d+)|(.*))\]$/;
const SCRIPT_LOCATION = /^(.*?)( line \d+ > .*?)?:(\d+):(\d+)$/;

/**
 * "eval at make (URL:1:2)", perhaps nested, gives the URL.
 * @param {string} origin
 */
export function fileOfEvalOrigin(origin) {
  return /^(?:eval at [^(]*\()+(.*?):\d+:\d+\)/.exec(origin)?.[1];
}

/** @type {import("./types.js").EngineFrame} */
export const NO_FRAME = {
  isWasm: false,
  name: "",
  file: "",
  isEval: false,
  isAsync: false,
  line: 0,
  column: 0,
  offset: 0,
  index: -1,
};

/**
 * @param {string} name
 * @param {string} location
 * @returns {import("./types.js").EngineFrame}
 */
function frameFromText(name, location) {
  const wasm = WASM_LOCATION.exec(location);
  if (wasm) {
    const [, file, index, offset = 0] = wasm;
    return {
      ...NO_FRAME,
      isWasm: true,
      name: name === index ? "" : name,
      file: file === "<?>" ? "" : file,
      isEval: / line \d+ > /.test(file),
      index: Number(index),
      offset: Number(offset),
    };
  }
  const safari = location === "[wasm code]" && SAFARI_WASM_NAME.exec(name);
  if (safari) {
    const [, file, index = -1, ownName = ""] = safari;
    return { ...NO_FRAME, isWasm: true, name: ownName, file, index: Number(index) };
  }
  const [, file = "", evalPart, line = 0, column = 0] = SCRIPT_LOCATION.exec(location) ?? [];
  const origin = fileOfEvalOrigin(location);
  return {
    ...NO_FRAME,
    // Firefox calls a closure inside f "f/<".
    name: name.endsWith("<") ? "" : name,
    file: origin ?? file,
    isEval: Boolean(origin ?? evalPart),
    line: Number(line),
    column: Number(column),
  };
}

/**
 * @param {string} stack
 * @returns {import("./types.js").EngineFrame[]} innermost first
 */
export function parseStackText(stack) {
  const frames = [];
  for (const line of stack.split("\n")) {
    const plain = line.replace(AWAITING, "$1");
    const v8 = V8_LINE.exec(plain);
    const other = v8 ? null : AT_SIGN_LINE.exec(plain);
    if (!v8 && !other) continue;
    const name = (v8 ? v8[1] : (other?.[1] ?? other?.[3])) ?? "";
    const frame = frameFromText(name, (v8 ? (v8[2] ?? v8[3]) : (other?.[2] ?? other?.[4])) ?? "");
    // From here on, the frames are those that once scheduled this task: "timer*f".
    if (!frame.isWasm && name.includes("*")) break;
    frames.push({ ...frame, isAsync: plain !== line });
  }
  return frames;
}
