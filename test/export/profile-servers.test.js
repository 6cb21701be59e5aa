// Labels, and pprof as the profile servers need it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { instantiate, libraryApp, recordingOf } from "../helpers/apps.js";
import { build } from "../helpers/build.js";
import { ask, exported, record, saved, sql } from "../helpers/cli.js";
import { pprofTop } from "../helpers/pprof.js";
import { ingest, startProfileServer } from "../helpers/profile-server.js";

const start = () => instantiate(libraryApp());
const sumOf = ({ samples }, type) => samples.reduce((sum, sample) => sum + sample[type], 0);

test("an upload has all that is live, and what was allocated since the last one", async (t) => {
  const server = await startProfileServer(t);
  const app = await start();
  app._leak_many(3, 100);
  await app.emheap.upload(server.url, "pprof");
  app._leak_many(2, 100);
  app._release(app._leak(7000));
  await assert.rejects(app.emheap.upload(`${server.origin}/busy`, "pprof"), /503/);
  app._leak(1);
  // An export in between is a whole profile, and moves nothing.
  assert.equal(sumOf(ingest(app.emheap.exportSnapshot("pprof")), "alloc_space"), 7501);
  await app.emheap.upload(server.url, "pprof");
  await app.emheap.upload(server.url, "pprof");
  const types = ["inuse_space", "alloc_space", "alloc_objects", "temporary_objects"];
  assert.deepEqual(
    server.profiles.map((profile) => types.map((type) => sumOf(profile, type))),
    [
      [300, 300, 3, 0],
      [501, 7201, 4, 1],
      [501, 0, 0, 0],
    ],
  );
  const top = await ask(["top", `${server.folder}/2.pb`, "--metric", "total-bytes"]);
  assert.equal(top.total, 7201);
  assert.match(top.warnings.join(), /since the upload before/);
});

test("labels and the build id are in pprof files and recordings", async () => {
  const app = await start();
  app.emheap.setLabels({ release: 1.5, route: "/old", gone: "soon" });
  app._leak(100);
  app.emheap.mark("early");
  app.emheap.setLabels({ route: '/é="a"\nb', gone: null });
  for (const [labels, error] of [
    [{ ok: "1", "no-dash": "1" }, /cannot be "no-dash"/],
    [{ thread: "1" }, /cannot be "thread"/],
    [{ __name__: "1" }, /cannot be/],
    [{ long: "é".repeat(600) }, /1024 bytes/],
    [Object.fromEntries(Array.from({ length: 19 }, (_, i) => [`n${i}`, 1])), /20 labels/],
    ["release", /takes \{name: value\}/],
  ])
    assert.throws(() => app.emheap.setLabels(labels), error);

  const labels = { release: "1.5", route: '/é="a" b' };
  const pprof = saved("a.pb", app.emheap.exportSnapshot("pprof"));
  const recording = recordingOf(app);
  const { samples, buildId } = ingest(readFileSync(pprof));
  assert.deepEqual(samples[0].labels, labels);
  const read = await Promise.all([pprof, recording].map((file) => ask(["top", file])));
  for (const each of read)
    assert.deepEqual([each.labels, each.buildId, each.session], [labels, buildId, read[0].session]);
  assert.match(buildId + read[0].session, /^[0-9a-f]{32}$/);
  assert.deepEqual(await sql(recording, "SELECT value FROM labels WHERE name = 'release'"), [
    { value: "1.5" },
  ]);

  const early = await exported(recording, "early.pb", "--at", "early");
  const top = await pprofTop(early, "-tagfocus=route=^/old$");
  assert.equal(top.get("leak").all, 100);
  assert.ok(top.text.includes(`Build ID: ${buildId}`), top.text);
});

test("the servers take a sampled profile with custom heaps", async () => {
  const file = await record(await build("pools.c", { options: "sample=100" }), [], "heap.pb");
  assert.equal(ingest(readFileSync(file)).period, 100);
});
