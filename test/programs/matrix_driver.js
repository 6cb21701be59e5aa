// Runs one build of matrix.cpp or of a threaded program, in a page or under Node.
globalThis.drive = async (create, { how, fetchWasm }) => {
  const settings = {};
  const done = new Promise((resolve) => {
    settings.done = resolve;
  });
  if (how === "instantiateWasm") {
    settings.instantiateWasm = (imports, receive) => {
      fetchWasm()
        .then((bytes) => WebAssembly.instantiate(bytes, imports))
        .then(({ instance, module }) => receive(instance, module));
      return {};
    };
  }
  if (how === "ownMemory")
    settings.wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: 256 });
  const app = await create(settings);
  if (how === "noMain") app._everything();
  await done;
  if (how === "suspendSeveral") await Promise.all([app._sleeper(20, 5005), app._sleeper(1, 6006)]);
  function fromScript() {
    app._leak?.(4004); // the script's line
  }
  fromScript();
  return {
    counters: JSON.parse(app.emheap.getSnapshotJson()),
    profile: new TextDecoder().decode(app.emheap.exportSnapshot()),
  };
};
