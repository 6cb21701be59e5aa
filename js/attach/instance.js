// Gives one instance of a module with hooks its profiler: a runtime instance, and the same bridge as a
// linked app has. src/model/call_context.h says how the two instances call each other.
import * as C from "../../dist/definitions.js";
import { Bridge } from "../bridge/bridge.js";
import { warn, warnOnError } from "../bridge/console.js";
import { printable } from "../bridge/printable.js";
import { pathOfUrl } from "../bridge/scripts.js";
import { AttachedStack } from "./attached-stack.js";
import { EmbindNames } from "./embind-names.js";
import { FunctionNames } from "./function-names.js";
import { attachedApis, NAMESPACE, takeGlobal } from "./global-api.js";
import { callersOfCaller, nameOfModule, originOf } from "./origin.js";
import { startRuntime, textAt } from "./programs.js";

const [HOOK_TABLE] = C.EMHEAP_HOOK_TABLE_NAMES;

const MISMATCH =
  "the heap no longer matches what the attached hooks have seen. The app may have damaged it, as by a double free or a write past a block's end, or the engine's stack has overflowed in a hook, or the allocator is not the usual dlmalloc";

/** @param {unknown} module */
export function hasHooks(module) {
  try {
    const [name] = C.EMHEAP_NAME_SECTION_NAMES;
    return WebAssembly.Module.customSections(/** @type {{}} */ (module), name).length > 0;
  } catch {
    return false;
  }
}

/**
 * @param {string} program
 * @returns {import("../bridge/types.js").Settings}
 */
const settingsFor = (program) => ({
  stacks: "engine",
  callers: "auto",
  sample: 0,
  interval: 0,
  build: { program, allocator: "dlmalloc", attached: true },
  namespace: NAMESPACE,
  enabled: true,
  preset: "development",
  hotkey: true,
  banner: true,
  memory: { budget: 2 ** 30, reserve: 2 ** 20, borrowed: 0 },
  imported: null,
  hasThreads: false,
  hasSideModules: false,
  sbrkAborts: false,
  libraryNames: [],
});

/**
 * The bridge's imports as the runtime names them, with its C strings turned into text.
 * @param {Record<string, Function>} imports
 * @param {() => WebAssembly.Memory} memory
 */
function asWasmImports(imports, memory) {
  const entries = Object.entries(imports).map(([name, call]) => {
    const position = C.TEXT_POSITIONS[name];
    /** @param {number[]} values */
    const withText = (...values) =>
      call(...values.map((value, i) => (i === position ? textAt(memory(), value) : value)));
    return [`emheap_js_${name}`, position === undefined ? call : withText];
  });
  return Object.fromEntries(entries);
}

export class AttachedInstance {
  /**
   * @param {import("./types.js").Origin} origin
   * @param {import("./types.js").Node} node
   */
  constructor(origin, node) {
    this.origin = origin;
    this.node = node;
    this.names = new FunctionNames(origin);
    this.embind = new EmbindNames(this.names);
  }

  /**
   * Returns the imports to instantiate the module with.
   * @param {any} imports
   */
  watch(imports) {
    return warnOnError(() => this.embind.watch(imports)) ?? imports;
  }

  /**
   * A page can read the files beside a module only by waiting for them.
   * @param {WebAssembly.Module} module
   */
  async fetchNames(module) {
    if (!this.node) await this.names.fetchFiles(module);
  }

  /**
   * Call before any of the instance's exports has been used. After a failure the app runs unprofiled.
   * @param {WebAssembly.Module} module
   * @param {WebAssembly.Instance} instance
   */
  start(module, instance) {
    const { [HOOK_TABLE]: table, ...rest } = instance.exports;
    const exports = Object.freeze(Object.assign(Object.create(null), rest));
    const bridge = warnOnError(() => {
      this.names.read(module, exports, this.node?.fs);
      this.embind.connect(exports);
      return this.connect(/** @type {WebAssembly.Table} */ (table), exports);
    });
    // Emscripten's own script is the first to read the exports. A standalone module has no such script.
    let isKnown = "_initialize" in exports || "_start" in exports;
    const get = () => {
      if (!isKnown) bridge?.gauges.note(["glue", pathOfUrl(originOf(callersOfCaller()).loader)]);
      isKnown = true;
      return exports;
    };
    Object.defineProperty(instance, "exports", { configurable: true, get });
  }

  /**
   * @param {WebAssembly.Table} table
   * @param {WebAssembly.Exports} exports
   */
  connect(table, exports) {
    const slots = C.EMHEAP_SLOT_NAMES;
    const app = Object.fromEntries(slots.map((name, slot) => [name, table.get(slot)]));
    /** @param {Record<string, Function>} hooks */
    const setHooks = (hooks) => {
      for (let slot = 0; slot < C.EMHEAP_HOOK_COUNT; slot++) table.set(slot, hooks[slots[slot]]);
    };
    /** @type {Record<string, any> | undefined} */
    let runtime;
    const program = nameOfModule(this.origin);
    const stack = new AttachedStack(this.names);
    takeGlobal();
    const bridge = new Bridge({
      settings: settingsFor(program),
      attached: { stack, maker: this.origin.maker, name: printable(program) },
      module: exports,
      probes: {},
      command: (which) => runtime?.emheap_command(which),
      view: (address, size) => new Uint8Array(runtime?.memory.buffer, address, size),
      memorySize: () => app.pages() * 2 ** 16,
      saveStackPointer: () => () => {},
      exitStatus: () => undefined,
      isThread: false,
      node: this.node,
    });
    attachedApis.add(bridge.api);
    const mismatch = () => {
      if (table.get(0) === app[slots[0]]) return;
      setHooks(app);
      warn(`The profile of ${printable(program)} ends here, because ${MISMATCH}. The app runs on.`);
      bridge.gauges.note(["failure", MISMATCH]);
    };
    runtime = startRuntime({
      env: asWasmImports(bridge.imports, () => runtime?.memory),
      app: { ...app, mismatch, verified: stack.verify.bind(stack) },
    });
    stack.hooks = slots.flatMap((name) => (runtime[name] ? Number(runtime[name].name) : []));
    runtime._initialize();
    setHooks(runtime);
    return bridge;
  }
}
