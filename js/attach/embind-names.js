// Learns the names of C++ functions from embind, as the module registers them with its script. The
// imports that it calls are known by their functions' names, which only Closure takes away.
import { warnOnError } from "../bridge/console.js";
import { textAt } from "./programs.js";

export class EmbindNames {
  /**
   * By embind's id of the type.
   * @type {Map<number, string>}
   */
  classes = new Map();
  /**
   * The imports and the exports, among which are the memory and the table.
   * @type {unknown[]}
   */
  values = [];

  /**
   * By the import's name. Each takes the import's own arguments.
   * @type {Record<string, (values: number[]) => void>}
   */
  listeners = {
    class: (values) => this.classes.set(values[0], this.text(values[10])),
    function: ([name, , , , , pointer]) => this.name(pointer, this.text(name)),
    class_constructor: ([type, , , , , pointer]) => {
      if (this.classes.has(type)) this.name(pointer, `new ${this.classes.get(type)}`);
    },
    class_class_function: ([type, name, , , , , pointer]) => this.nameMethod(pointer, type, name),
    // The context is a pointer to a member function, whose second word is odd if that is virtual.
    class_function: ([type, name, , , , , context]) => {
      const [pointer, adjustment] = new Uint32Array(this.memory().buffer, context >>> 0, 2);
      if (adjustment % 2 === 0) this.nameMethod(pointer, type, name);
    },
  };

  /** @param {import("./function-names.js").FunctionNames} names */
  constructor(names) {
    this.names = names;
  }

  /**
   * Returns imports that report to this, and leaves the app's own objects as they are.
   * @param {Record<string, Record<string, any>>} imports
   */
  watch(imports) {
    const watched = Object.create(imports);
    for (const [module, members] of Object.entries(imports)) {
      /** @type {Record<string | symbol, Function>} */
      const wrappers = Object.create(null);
      for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
        if (typeof value !== "function") this.values.push(value);
        const listener = this.listeners[/^_+embind_register_(\w+)$/.exec(value?.name)?.[1] ?? ""];
        if (!listener) continue;
        wrappers[key] = (/** @type {number[]} */ ...values) => {
          warnOnError(() => listener(values));
          return value(...values);
        };
      }
      const value = new Proxy({}, { get: (_, key) => wrappers[key] ?? Reflect.get(members, key) });
      if (Object.keys(wrappers).length > 0) Object.defineProperty(watched, module, { value });
    }
    return watched;
  }

  /** @param {WebAssembly.Exports} exports */
  connect(exports) {
    this.values = [...this.values, ...Object.values(exports)].filter(
      (value) => value instanceof WebAssembly.Memory || value instanceof WebAssembly.Table,
    );
  }

  memory() {
    return /** @type {WebAssembly.Memory} */ (
      this.values.find((value) => value instanceof WebAssembly.Memory)
    );
  }

  /** @param {number} address */
  text(address) {
    return textAt(this.memory(), address);
  }

  /**
   * @param {number} pointer
   * @param {number} type
   * @param {number} name
   */
  nameMethod(pointer, type, name) {
    if (this.classes.has(type)) this.name(pointer, `${this.classes.get(type)}::${this.text(name)}`);
  }

  /**
   * @param {number} pointer to a function. For a functor it is no such thing, and past the table.
   * @param {string} name
   */
  name(pointer, name) {
    const table = this.values.find((value) => value instanceof WebAssembly.Table);
    const target = table && pointer >>> 0 < table.length && table.get(pointer);
    if (target) this.names.claim(target, name);
  }
}
