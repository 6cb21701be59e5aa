// An Emscripten JS library that looks into other parts of the runtime. Each probe comes into a build
// only with the part that it looks at, and adds itself to emheapProbes. See Probes in types.d.ts.
addToLibrary({
  $emheapProbeFiles__deps: ["$emheapProbes"],
  $emheapProbeFiles: () => {
    emheapProbes["files"] = (visit) => {
      for (const pending = FS.root ? [{ node: FS.root, path: "" }] : []; pending.length > 0; ) {
        const { node, path } = /** @type {(typeof pending)[0]} */ (pending.pop());
        const own = node.mounted ? node.mounted.root : node;
        if (own.node_ops === MEMFS.ops_table.file.node) visit(path, own.usedBytes);
        if (own.node_ops !== MEMFS.ops_table.dir.node) continue;
        for (const name of Object.keys(own.contents))
          pending.push({ node: own.contents[name], path: `${path}/${name}` });
      }
    };
    emheapProbes["descriptors"] = (visit) => {
      const seen = new Set();
      for (const { path, node } of (FS.streams ?? [])
        .slice(3)
        .filter((stream) => stream !== null)) {
        const isUnlinked =
          node?.node_ops === MEMFS.ops_table.file.node && node.parent.contents[node.name] !== node;
        visit(path ?? "", isUnlinked && !seen.has(node) ? node.usedBytes : 0);
        seen.add(node);
      }
    };
  },

  // The table grows only when no slot is free, and removeFunction puts a slot on the free list.
  $emheapProbeTable__deps: ["$emheapProbes"],
  $emheapProbeTable: () => {
    const take = getEmptyTableSlot;
    let added = 0;
    getEmptyTableSlot = () => {
      const grows = freeTableIndexes.length === 0;
      const slot = take();
      if (grows) added++;
      return slot;
    };
    emheapProbes["table"] = () => added - freeTableIndexes.length;
  },

  $emheapProbeOpenAl__deps: ["$emheapProbes"],
  $emheapProbeOpenAl: () => {
    emheapProbes["openal"] = () => ({
      // Buffer 0 is OpenAL's own.
      "buffers": Object.values(AL.buffers).slice(1),
      "sources": Object.values(AL.contexts).flatMap(({ sources }) => Object.values(sources)),
    });
  },

  $emheapProbeWebGl__deps: ["$emheapProbes"],
  $emheapProbeWebGl: () => {
    emheapProbes["webgl"] = () => ({
      "textures": GL.textures,
      "buffers": GL.buffers,
      "framebuffers": GL.framebuffers,
      "renderbuffers": GL.renderbuffers,
      "programs": GL.programs,
      "shaders": GL.shaders,
      "vertex arrays": GL.vaos,
      "queries": GL.queries,
      "samplers": GL.samplers,
      "syncs": GL.syncs,
      "transform feedbacks": GL.transformFeedbacks,
      "contexts": GL.contexts,
    });
  },

  $emheapProbeValues__deps: ["$emheapProbes"],
  $emheapProbeValues: () => {
    emheapProbes["values"] = count_emval_handles;
  },

  $emheapProbeThreads__deps: ["$emheapProbes"],
  $emheapProbeThreads: () => {
    const load = PThread.loadWasmModuleToWorker;
    PThread.loadWasmModuleToWorker = (worker) => {
      emheapProbes["watch"]?.(worker);
      return load(worker);
    };
  },

  $emheapProbeWasmWorkers__deps: ["$emheapProbes"],
  $emheapProbeWasmWorkers: () => {
    const create = __emscripten_create_wasm_worker;
    __emscripten_create_wasm_worker = (...parameters) => {
      const result = create(...parameters);
      // In a worker, the first entry is the worker's own global object.
      for (const worker of Object.values(_wasmWorkers))
        if ("terminate" in worker) emheapProbes["watch"]?.(worker);
      return result;
    };
  },

  // embind keeps no list of its handles. These are keyed by address, so they keep nothing alive.
  $emheapProbeHandles__deps: ["$emheapProbes"],
  $emheapProbeHandles: () => {
    /** @type {Map<number, string>[]} */
    const [plain, smart] = [new Map(), new Map()];
    const [make, destroy] = [makeClassHandle, runDestructor];
    // A Map is slow to delete from, and an address is soon used again, so it is only blanked.
    let blanks = 0;
    const sweep = () => {
      for (const handles of [plain, smart])
        for (const [address, name] of handles) if (!name) handles.delete(address);
      blanks = 0;
      return [plain, smart];
    };
    makeClassHandle = (prototype, record) => {
      const handles = record.smartPtr ? smart : plain;
      const address = record.smartPtr || record.ptr;
      // An object that lends its first member keeps its own class.
      if (!handles.get(address)) handles.set(address, record.ptrType.registeredClass.name);
      return make(prototype, record);
    };
    runDestructor = (record) => {
      (record.smartPtr ? smart : plain).set(record.smartPtr || record.ptr, "");
      if (++blanks > 4096 + (plain.size + smart.size) / 2) sweep();
      destroy(record);
    };
    emheapProbes["handles"] = sweep;
  },
});

// This runs in emcc, as it reads its libraries.
for (const [part, probe, ...others] of [
  ["$PThread", "emheapProbeThreads"],
  ["_emscripten_create_wasm_worker", "emheapProbeWasmWorkers", "$_wasmWorkers"],
  // Only a recording has what the others measure.
  ...(EMHEAP_IS_MINIMAL
    ? []
    : [
        ["$MEMFS", "emheapProbeFiles", "$FS"],
        ["$GL", "emheapProbeWebGl"],
        ["$AL", "emheapProbeOpenAl"],
        ["$getEmptyTableSlot", "emheapProbeTable", "$freeTableIndexes"],
        ["$Emval", "emheapProbeValues", "$count_emval_handles"],
        ["$makeClassHandle", "emheapProbeHandles", "$runDestructor"],
      ]),
]) {
  const { library } = LibraryManager;
  if ([part, ...others].every((name) => name in library)) {
    library[`${part}__deps`] = [...(library[`${part}__deps`] ?? []), `$${probe}`];
    library[`$${probe}__deps`] = [...library[`$${probe}__deps`], ...others];
    library[`$${probe}__postset`] = `${probe}();`;
  }
}
