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

// Loaders make smaller modules than this to try an engine's features, and to wrap JS functions.
const SMALLEST_PROGRAM = 2048;

// A page's main thread in Chromium may not compile or instantiate a larger module synchronously.
const LARGEST_SYNCHRONOUS = 8 * 2 ** 20;

/** @param {any} source */
const isTiny = (source) => source?.byteLength < SMALLEST_PROGRAM;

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
 * @param {boolean} [mayBeSynchronous] whether the app may use a constructor on it
 */
function tryToAddHooks(source, origin, mayBeSynchronous) {
  const isView = ArrayBuffer.isView(source);
  if (!source?.byteLength || isTiny(source) || origin.loader.startsWith("node:")) return {};
  const { buffer, byteOffset } = isView ? source : { buffer: source, byteOffset: 0 };
  const attempt = addHooks(new Uint8Array(buffer, byteOffset, source.byteLength));
  const passesLimit =
    source.byteLength <= LARGEST_SYNCHRONOUS && (attempt.hooked?.length ?? 0) > LARGEST_SYNCHRONOUS;
  return passesLimit && mayBeSynchronous && typeof document !== "undefined"
    ? { reason: "hooks would take it past the 8 MB that a page may load synchronously" }
    : attempt;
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
 * @param {boolean} [mayBeSynchronous]
 */
async function loadResponse(source, origin, load, mayBeSynchronous) {
  const response = await source;
  let bytes;
  try {
    bytes = response.ok ? await response.clone().arrayBuffer() : undefined;
    origin.url = response.url || undefined;
  } catch {
    // The engine will say what is wrong with it.
  }
  return loadEither(tryToAddHooks(bytes, origin, mayBeSynchronous), origin, (hooked) => {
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
      loadEither(tryToAddHooks(source, origin, true), origin, (hooked) =>
        engine.compile(hooked ?? source, ...rest),
      ),
    compileStreaming: (origin, source, ...rest) =>
      loadResponse(source, origin, (response) => engine.compileStreaming(response, ...rest), true),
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
      apply: (original, _, [source, ...rest]) =>
        isTiny(source)
          ? original(source, ...rest)
          : replacement(originOf(callersOfCaller()), source, ...rest),
    };
    if (engine[name]) Reflect.set(WebAssembly, name, new Proxy(engine[name], handler));
  }

  WebAssembly.Module = new Proxy(engine.Module, {
    construct(target, [source, ...rest], newTarget) {
      if (isTiny(source)) return Reflect.construct(target, [source, ...rest], newTarget);
      const origin = originOf(callersOfCaller());
      let { hooked, reason } = tryToAddHooks(source, origin, true);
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

  for (const type of [WebAssembly.Module, WebAssembly.Instance])
    Reflect.set(type.prototype, "constructor", type);

  const listExports = WebAssembly.Module.exports;
  WebAssembly.Module.exports = (module) =>
    listExports(module).filter(({ name }) => name !== EMHEAP_HOOK_TABLE_NAMES[0]);
}
