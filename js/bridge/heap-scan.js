// The imports of the scan for the heap graph: arrays to work in, and the objects that embind's handles
// hold.
import { encodeText } from "./bytes.js";

/** @param {import("./types.js").Host} host */
export function heapScanImports(host) {
  /** @type {Float64Array[]} */
  let arrays = [];
  /** @type {{name: string, isCollected: boolean, addresses: number[]}[]} */
  let classes = [];
  /** @satisfies {Partial<import("../../dist/definitions.js").Imports>} */
  const imports = {
    begin_scan: () => {
      classes = (host.probes.handles?.() ?? []).flatMap((handles, i) => {
        const byName = new Map();
        for (const [address, name] of handles) {
          if (!byName.has(name)) byName.set(name, { name, isCollected: i > 0, addresses: [] });
          byName.get(name).addresses.push(address < 0 ? address >>> 0 : Number(address));
        }
        return [...byName.values()];
      });
      return classes.length;
    },
    class_name: (which, to, size) => encodeText(host.view(to, size), classes[which].name),
    class_is_collected: (which) => classes[which].isCollected,
    handle_address: (which, index) => classes[which].addresses[index] ?? 0,
    scratch_make: (array, count) => {
      try {
        arrays[array] = new Float64Array(count);
        return true;
      } catch {
        return false;
      }
    },
    scratch_get: (array, index) => arrays[array][index],
    scratch_set: (array, index, value) => {
      arrays[array][index] = value;
    },
    end_scan: () => {
      [arrays, classes] = [[], []];
    },
  };
  return imports;
}
