// instances.cjs APP, with --expose-gc: twenty instances keep apart, and none stays alive.
const assert = require("node:assert/strict");

const create = require(process.argv[2]);

async function makeInstances() {
  const apps = await Promise.all(Array.from({ length: 20 }, () => create()));
  for (const [i, app] of apps.entries()) app._leak(1000 + i);
  for (const [i, app] of apps.entries()) {
    assert.equal(JSON.parse(app.emheap.getSnapshotJson()).liveBytes, 1000 + i);
  }
  return apps.map((app) => new WeakRef(app.HEAPU8.buffer));
}

makeInstances().then(async (memories) => {
  for (let i = 0; i < 10; i++) {
    await new Promise((resolve) => setTimeout(resolve));
    globalThis.gc();
  }
  console.log(memories.filter((memory) => memory.deref()).length);
});
