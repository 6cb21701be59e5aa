// Replaces the functions of WebAssembly that compile or instantiate, so that every loader's module
// passes through here. Hooks are added as a module is compiled, and each instance of a module that has
// them gets a profiler. All else goes to the engine as it came, so errors are the engine's own.
import { EMHEAP_HOOK_TABLE_NAMES } from "../../dist/definitions.js";
import { connectConsole, inform, messageOf } from "../bridge/console.js";
import { printable } from "../bridge/printable.js";
import { addHooks } from "./add-hooks.js";
import { AttachedInstance, hasHooks } from "./instance.js";
import { callersOfCaller, nameOfModule, originOf } from "./origin.js";

/** @typedef {import("./types.js").Origin} Origin */

const ATTACHED = Symbol.for("emheap.attach");

/** The lines that have been printed. A loader may try one module in several ways. */
const said = new Set();

/**
 * @param {Origin} origin
 * @param {string | undefined} reason
 */
function sayWhyNot(origin, reason) {
  const line = printable(`Not profiling ${nameOfModule(origin)}: ${reason}.`);
  if (reason && !said.has(line)) inform(line);
  said.add(line);
}

/**
 * Node has wasm of its own, as in fetch().
 * @param {any} source
 * @param {Origin} origin
 */
function tryToAddHooks(source, origin) {
  const isView = ArrayBuffer.isView(source);
  if (!(source?.byteLength > 0) || origin.loader.startsWith("node:")) return {};
  const { buffer, byteOffset } = isView ? source : { buffer: source, byteOffset: 0 };
  return addHooks(new Uint8Array(buffer, byteOffset, source.byteLength));
}

/**
 * The reason to give when the engine has refused the module with hooks. Any other error is the app's.
 * @param {unknown} error
 */
function refusal(error) {
  if (!(error instanceof WebAssembly.CompileError)) throw error;
  return `the engine refuses it with hooks added (${messageOf(error)})`;
}

/**
 * @template T
 * @param {ReturnType<typeof addHooks>} attempt
 * @param {Origin} origin
 * @param {(hooked?: Uint8Array<ArrayBuffer>) => Promise<T>} load compiles these bytes, or else the app's
 */
async function loadEither({ hooked, reason }, origin, load) {
  try {
    if (hooked) return await load(hooked);
  } catch (error) {
    reason = refusal(error);
  }
  const result = await load();
  sayWhyNot(origin, reason);
  return result;
}

/**
 * Like loadEither. The engine also judges a response's type, so the new one has the same.
 * @template T
 * @param {any} source
 * @param {Origin} origin
 * @param {(response: any, isHooked: boolean) => Promise<T>} load
 */
async function loadResponse(source, origin, load) {
  const response = await source;
  let bytes;
  try {
    bytes = response.ok ? await response.clone().arrayBuffer() : undefined;
    origin.url = response.url || undefined;
  } catch {
    // The engine will say what is wrong with it.
  }
  return loadEither(tryToAddHooks(bytes, origin), origin, (hooked) => {
    if (!hooked) return load(response, false);
    const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
    return load(new Response(hooked, { headers }), true);
  });
}

/** @param {import("./types.js").Node} node */
export function attach(node) {
  if (typeof WebAssembly === "undefined" || ATTACHED in WebAssembly) return;
  Object.defineProperty(WebAssembly, ATTACHED, { value: node ?? true });
  connectConsole({ node });
  const engine = /** @type {Record<string, any>} */ (
    Object.create(null, Object.getOwnPropertyDescriptors(WebAssembly))
  );

  /**
   * @param {Origin} origin
   * @param {any} imports
   * @param {(imports: any) => Promise<any>} instantiate gives an instance, or that and its module
   * @param {WebAssembly.Module} [module]
   */
  async function profile(origin, imports, instantiate, module) {
    const attached = new AttachedInstance(origin, node);
    const result = await instantiate(attached.watch(imports));
    await attached.fetchNames(module ?? result.module);
    attached.start(module ?? result.module, module ? result : result.instance);
    return result;
  }

  /** @type {Record<string, (origin: Origin, source: any, ...rest: any[]) => unknown>} */
  const replacements = {
    compile: (origin, source, ...rest) =>
      loadEither(tryToAddHooks(source, origin), origin, (hooked) =>
        engine.compile(hooked ?? source, ...rest),
      ),
    compileStreaming: (origin, source, ...rest) =>
      loadResponse(source, origin, (response) => engine.compileStreaming(response, ...rest)),
    instantiate(origin, source, imports, ...rest) {
      /** @type {(code: unknown) => (imports: unknown) => Promise<any>} */
      const instantiate = (code) => (given) => engine.instantiate(code, given, ...rest);
      if (hasHooks(source)) return profile(origin, imports, instantiate(source), source);
      return loadEither(tryToAddHooks(source, origin), origin, (hooked) =>
        hooked ? profile(origin, imports, instantiate(hooked)) : instantiate(source)(imports),
      );
    },
    instantiateStreaming: (origin, source, imports, ...rest) =>
      loadResponse(source, origin, (response, isHooked) => {
        /** @param {unknown} given */
        const instantiate = (given) => engine.instantiateStreaming(response, given, ...rest);
        return isHooked ? profile(origin, imports, instantiate) : instantiate(imports);
      }),
  };
  for (const [name, replacement] of Object.entries(replacements)) {
    /** @type {ProxyHandler<Function>} */
    const handler = {
      apply: (_, __, [source, ...rest]) =>
        replacement(originOf(callersOfCaller()), source, ...rest),
    };
    if (engine[name]) Reflect.set(WebAssembly, name, new Proxy(engine[name], handler));
  }

  WebAssembly.Module = new Proxy(engine.Module, {
    construct(target, [source, ...rest], newTarget) {
      const origin = originOf(callersOfCaller());
      let { hooked, reason } = tryToAddHooks(source, origin);
      try {
        if (hooked) return Reflect.construct(target, [hooked, ...rest], newTarget);
      } catch (error) {
        reason = refusal(error);
      }
      const module = Reflect.construct(target, [source, ...rest], newTarget);
      sayWhyNot(origin, reason);
      return module;
    },
  });

  WebAssembly.Instance = new Proxy(engine.Instance, {
    construct(target, [module, imports], newTarget) {
      if (!hasHooks(module)) return Reflect.construct(target, [module, imports], newTarget);
      const attached = new AttachedInstance(originOf(callersOfCaller()), node);
      const instance = Reflect.construct(target, [module, attached.watch(imports)], newTarget);
      attached.start(module, instance);
      return instance;
    },
  });

  const listExports = WebAssembly.Module.exports;
  WebAssembly.Module.exports = (module) =>
    listExports(module).filter(({ name }) => name !== EMHEAP_HOOK_TABLE_NAMES[0]);
}
