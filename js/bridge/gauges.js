// Measures what an app can leak outside malloc. Each figure is a gauge, whose id is "kind:name".
// src/analyze/gauges.h lists the kinds.
import { encodeText } from "./bytes.js";
import { warnOnError } from "./console.js";
import { noteId } from "./notes.js";

/** @typedef {(typeof import("../../dist/definitions.js").EMHEAP_GAUGE_KIND_NAMES)[number]} GaugeKind */

/** @type {(kind: GaugeKind, name: string) => string} */
const gaugeId = (kind, name) => `${kind}:${name}`;

/** @param {string} id */
export function splitGaugeId(id) {
  const [kind, name = ""] = id.split(/:(.*)/s);
  return { kind: /** @type {GaugeKind} */ (kind), name };
}

// Files come and go under new names, so each kind has a limit.
const MAX_NAMES = 1000;

export class Gauges {
  /**
   * In the order of their first appearance. `recorded` is the value at the reading before.
   * @type {{id: string, value: number, recorded: number}[]}
   */
  all = [];
  /** @type {Map<GaugeKind, Map<string, Gauges["all"][0]>>} */
  byKind = new Map();
  stackBytes = 0;
  /** @type {{stackBytes: number, callStack: string} | undefined} */
  overflow;

  /** @param {import("./types.js").Probes} probes */
  constructor(probes) {
    this.probes = probes;
  }

  /**
   * @param {GaugeKind} kind
   * @param {string} wanted
   * @param {number} amount
   */
  add(kind, wanted, amount) {
    if (amount === 0) return;
    const named = this.byKind.get(kind) ?? new Map();
    const name = named.size < MAX_NAMES || named.has(wanted) ? wanted : "(others)";
    if (!named.has(name)) {
      this.all.push({ id: gaugeId(kind, name), value: 0, recorded: 0 });
      this.byKind.set(kind, named.set(name, this.all[this.all.length - 1]));
    }
    named.get(name).value += amount;
  }

  /**
   * The next snapshot writes the note.
   * @param {import("./notes.js").Note} note
   */
  note(note) {
    this.all.push({ id: noteId(note), value: 0, recorded: 0 });
  }

  /** @param {number} stackBytes of the C stack in use; negative to keep the last figure */
  read(stackBytes) {
    const { files, descriptors, table, values, handles } = this.probes;
    for (const gauge of this.all) [gauge.recorded, gauge.value] = [gauge.value, 0];
    if (stackBytes >= 0) this.stackBytes = stackBytes;
    this.add("stack", "", this.stackBytes);
    if (this.overflow) this.add("overflow", this.overflow.callStack, this.overflow.stackBytes);
    files?.((path, bytes) => {
      this.add("file", path, bytes);
      this.add("folder", path.slice(0, path.lastIndexOf("/") + 1), bytes);
      this.add("files", "", 1);
    });
    descriptors?.((path, unlinkedBytes) => {
      this.add("descriptors", "", 1);
      this.add("open", path, 1);
      this.add("unlinked", "", unlinkedBytes);
    });
    this.add("table", "", table?.() ?? 0);
    for (const kind of /** @type {const} */ (["webgl", "openal"])) {
      for (const [name, objects = []] of Object.entries(this.probes[kind]?.() ?? {})) {
        this.add(kind, name, Object.values(objects).filter(Boolean).length);
      }
    }
    this.add("val", "", values?.() ?? 0);
    for (const [i, classes] of (handles?.() ?? []).entries()) {
      for (const name of classes.values()) this.add(i === 0 ? "embind" : "smart", name, 1);
    }
  }
}

/**
 * @param {import("./types.js").Host} host
 * @param {Gauges} gauges
 */
export function gaugeImports(host, gauges) {
  /** @satisfies {Partial<import("../../dist/definitions.js").Imports>} */
  const imports = {
    read_gauges: (stackBytes) => {
      warnOnError(() => gauges.read(stackBytes));
      return gauges.all.length;
    },
    gauge_name: (gauge, to, size) => encodeText(host.view(to, size), gauges.all[gauge - 1].id),
    gauge_change: (gauge) => gauges.all[gauge - 1].value - gauges.all[gauge - 1].recorded,
  };
  return imports;
}
