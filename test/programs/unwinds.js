Module.onRuntimeInitialized = () => {
  const byPointer = wasmTable.get(Module._pointer());
  const fail = (how) => {
    try {
      Module._fail(how);
    } catch {
      return;
    }
    process.exit(9);
  };
  for (const how of [0, 1, 2, 3]) {
    fail(how);
    Module._by_export(1);
    fail(how);
    byPointer(10);
  }
  // Far more slots than there are, left behind with no allocation in between.
  for (let i = 0; i < 20000; i++) fail(0);
  Module._by_export(100);

  Module.callback = () => {
    for (let i = 0; i < 20000; i++) fail(0);
    Module._by_export(2000);
    fail(1);
    byPointer(3000);
  };
  Module._outer(4000);
  byPointer(10000);
};
