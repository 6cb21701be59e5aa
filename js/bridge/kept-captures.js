// The imports that keep the stacks of frees, in case a block is freed again.
// src/runtime/inspect/bad_frees.h says which frees those are.

// The oldest goes first.
const MAX_KEPT = 4096;

/** @param {import("./engine-stack.js").EngineStack} stack */
export function keptCaptureImports(stack) {
  /**
   * By the address of the block that was freed. `facts` is indexed by emheap_kept_fact.
   * @type {Map<number, Pick<typeof stack, "frames" | "foreign" | "result"> & {facts: number[]}>}
   */
  const kept = new Map();
  /** @satisfies {Partial<import("../../dist/definitions.js").Imports>} */
  const imports = {
    keep_capture: (address, ...facts) => {
      const { frames, foreign, result } = stack;
      kept.delete(address);
      kept.set(address, { frames, foreign, result, facts });
      if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value ?? 0);
    },
    forget_capture: (address) => kept.delete(address),
    kept_fact: (address, fact) => kept.get(address)?.facts[fact] ?? 0,
    recall_capture: (address) => {
      const { frames, foreign, result } = kept.get(address) ?? stack;
      Object.assign(stack, { frames, foreign, result });
      return result;
    },
  };
  return imports;
}
