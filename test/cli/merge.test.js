// `emheap merge`, on the files of real instances. Their clock goes a minute for each step.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { gzipSync } from "node:zlib";
import { instantiate, libraryApp, steady, threadsApp } from "../helpers/apps.js";
import { AS_MODULE, build, newFolder, succeed } from "../helpers/build.js";
import {
  ask,
  assertBadInput,
  CLI,
  emheap,
  once,
  record,
  saved,
  sql,
  succeedWith,
} from "../helpers/cli.js";
import { pprofTop } from "../helpers/pprof.js";
import { startProfileServer } from "../helpers/profile-server.js";
import { matrixTest, test } from "../helpers/variants.js";

// The sizes in programs/releases.c.
const [OLD_LEAK, CHURN, NEW_LEAK, CACHE] = [100, 1000, 30, 50_000];

const releaseApp = (...flags) =>
  build("releases.c", {
    flags: ["-O1", "-g", ...AS_MODULE, ...flags],
    options: "symbols=external:banner=false",
  });
const apps = { old: once(releaseApp), new: once(() => releaseApp("-DNEWER")) };
const symbols = async () =>
  (await Promise.all([apps.old(), apps.new()])).flatMap(({ folder }) => ["--symbols", folder]);

/** Runs a session of a release, and calls `afterStep` with its API and the step's number. */
async function play(t, release, steps, afterStep) {
  const built = await apps[release]();
  let minutes = 0;
  const clock = t.mock.method(performance, "now", () => 60_000 * minutes);
  const app = await instantiate(built);
  app.emheap.setLabels({ release });
  while (minutes++ < steps) {
    app._step();
    await afterStep(app.emheap, minutes);
  }
  clock.mock.restore();
}

/** A folder with an upload for each step of these sessions, which are [release, steps]. */
async function uploadsOf(t, ...sessions) {
  const { url, folder } = await startProfileServer(t);
  for (const [release, steps] of sessions)
    await play(t, release, steps, (api) => api.upload(url, "pprof"));
  return folder;
}

/** Returns what the command says in JSON, and the result as `out`. */
async function merge(...parameters) {
  const out = `${newFolder()}/merged.emheap`;
  return { ...(await ask(["merge", ...parameters, "--out", out])), out };
}

const figuresOf = (file) =>
  sql(
    file,
    `SELECT label, time_ms / 60000 AS minutes, live_bytes AS live, value AS total
     FROM snapshots JOIN counters ON snapshot_id = id WHERE name = 'totalBytes'`,
  );

/** What `figuresOf` gives for sessions of the old release that have gone so many steps. */
const afterSteps = (label, ...steps) => {
  const sum = steps.reduce((a, b) => a + b);
  const minutes = sum / steps.length;
  return { label, minutes, live: sum * OLD_LEAK, total: sum * (OLD_LEAK + CHURN) };
};

test("a session counts once, however often and in whatever form it has uploaded", async (t) => {
  const folder = await uploadsOf(t, ["old", 10], ["old", 4], ["old", 1]);
  // An upload that has arrived twice.
  fs.writeFileSync(`${folder}/again.gz`, gzipSync(fs.readFileSync(`${folder}/3.pb`)));
  // Recordings and exports count from the start.
  fs.mkdirSync(`${folder}/more`);
  for (const [format, steps] of Object.entries({ recording: 6, pprof: 8 })) {
    await play(t, "old", steps, (api, step) =>
      fs.writeFileSync(`${folder}/more/${format}-${step}`, api.exportSnapshot(format)),
    );
  }
  const all = await merge(folder, `${folder}/1.pb`, ...(await symbols()));
  assert.deepEqual([all.files, all.sessions, all.warnings], [10 + 4 + 1 + 1 + 6 + 8, 5, []]);
  const expected = [afterSteps("halfway", 5, 2, 1, 3, 4), afterSteps("last", 10, 4, 1, 6, 8)];
  assert.deepEqual(await figuresOf(all.out), expected);
  const top = await ask(["top", all.out, "--by", "line"]);
  assert.deepEqual([top.sessions, top.labels, top.stackCount], [5, { release: "old" }, 1]);

  // Results add up too, but only those that are named.
  const parts = [(await merge(`${folder}/more`)).out];
  fs.rmSync(`${folder}/more`, { recursive: true });
  parts.push((await merge(folder)).out);
  fs.cpSync(parts[0], `${folder}/earlier.emheap`);
  const again = await ask(["merge", folder, "--out", `${folder}/earlier.emheap`]);
  assert.deepEqual([again.sessions, again.earlierMerges], [3, [`${folder}/earlier.emheap`]]);
  assert.deepEqual(await figuresOf((await merge(...parts)).out), expected);
});

test("two releases are compared, whatever their sessions and lines", async (t) => {
  const folder = await uploadsOf(t, ["old", 2], ["old", 2], ["old", 2], ["new", 4], ["new", 8]);
  const releases = async (...flags) => {
    const given = [folder, ...flags, ...(await symbols())];
    const merges = ["old", "new"].map((name) => merge(...given, "--label", `release=${name}`));
    return (await Promise.all(merges)).map(({ out }) => out);
  };
  // The old leak is no faster, though it has had longer, and the cache is full before halfway.
  const growth = await releases("--growth");
  const { findings, net, shrank } = await ask(["diff", ...growth]);
  assert.deepEqual(
    findings.map(({ frame, bytes, blocks }) => [frame.name, frame.line, bytes, blocks]),
    [["step", 112, 60 * NEW_LEAK, 60]],
  );
  assert.deepEqual([net, shrank], [60 * NEW_LEAK, 0]);
  assert.equal((await ask(["diff", ...growth.toReversed()])).findingCount, 0);

  const sums = await releases();
  const held = await ask(["diff", ...sums]);
  assert.equal(held.net, 6 * (OLD_LEAK + NEW_LEAK) + CACHE - 2 * OLD_LEAK);
  assert.match(held.warnings.join(), /has 3 sessions and .* has 2 sessions, so .* the mean/);
  assert.equal((await ask(["diff", sums[1], "--from", "halfway"])).net, 6 * (OLD_LEAK + NEW_LEAK));
  await assertBadInput(["merge", folder, "--label", "release=x", "--out", sums[0]], /--label left/);
  assert.match((await emheap(["diff", sums[0], growth[1]])).stderr, /only one .* holds growth/);
  assert.match((await merge(folder, growth[0])).damaged[0].message, /holds growth/);

  // In one result, each build keeps its lines. A build without symbols keeps raw frames.
  const both = await merge(folder, "--symbols", (await apps.new()).folder);
  assert.match(both.warnings.join(), /needs the symbols of build [0-9a-f]{16}\./);
  const half = await ask(["top", both.out, "--by", "line"]);
  assert.match(half.stacks.find(({ value }) => value === 6 * OLD_LEAK).frame.name, /^\w{16}#\d+$/);
  const { stacks, labels } = await ask(["top", both.out, "--by", "line", ...(await symbols())]);
  assert.deepEqual(
    stacks.map(({ frame, value }) => [frame.line, value]),
    [
      [105, 2 * CACHE],
      [109, 12 * OLD_LEAK],
      [26, 6 * OLD_LEAK],
      [112, 12 * NEW_LEAK],
    ],
  );
  assert.deepEqual(labels, {});
});

test("a finding's figures are printed whole, although a mean is not", async (t) => {
  const sessions = [[["old", 1]], [1, 1, 1, 2].map((steps) => ["new", steps])];
  const files = [];
  for (const each of sessions)
    files.push((await merge(await uploadsOf(t, ...each), ...(await symbols()))).out);
  const bytes = Math.round((5 * NEW_LEAK) / 4);
  const { stdout } = await emheap(["diff", ...files]);
  assert.ok(stdout.includes(`:112), not freed: ${bytes} bytes, 1 block,`), stdout);
});

test("a damaged file is named and counted, and the rest are merged", async (t) => {
  const folder = await uploadsOf(t, ["old", 4]);
  fs.truncateSync(`${folder}/4.pb`, 100);
  fs.writeFileSync(`${folder}/empty`, "");
  fs.symlinkSync("loop", `${folder}/loop`);
  fs.writeFileSync(`${folder}/notes\x1b.txt`, "hello");
  fs.writeFileSync(`${folder}/short.gz`, gzipSync("hello").subarray(0, 15));
  const out = `${newFolder()}/a.emheap`;
  const { stderr } = await succeedWith(["merge", folder, "--out", out]);
  for (const reason of [/4\.pb: .* damaged/, /empty: it is empty/, /notes\\x1b\.txt/, /z: .* gzip/])
    assert.match(stderr, reason);
  assert.match(stderr, /merged 3 files of 1 session into .*; left out 4 damaged\n$/);
  assert.deepEqual((await figuresOf(out))[1], afterSteps("last", 3));

  const kept = fs.readFileSync(out);
  const none = await emheap(["merge", `${folder}/empty`, "--out", out]);
  assert.deepEqual([none.status, fs.readFileSync(out)], [2, kept]);
  assert.match(none.stderr, /it is empty.*\n.*no file is left/);
  const one = `${folder}/1.pb`;
  await assertBadInput(["merge", newFolder(), "--out", out], /no file to merge/);
  await assertBadInput(["merge", one, `${folder}/gone`, "--out", out], /cannot read .*gone/);
  await assertBadInput(["merge", one, "--growth", "--out", out], /takes two uploads/);
  await assertBadInput(["merge", one, "--label", "old", "--out", out], /NAME=VALUE/);
  await assertBadInput(["merge", one, "--out", "a.txt"], /must end in \.emheap/);
  assert.match((await emheap(["merge", folder, "--out", one])).stderr, /is an input too/);
});

matrixTest(
  "threads, custom heaps, sampling and files with no session are kept apart or added",
  async () => {
    const pools = await build("pools.c", { options: "sample=100" });
    const hotkeyFile = async (size) => {
      const app = await instantiate(libraryApp());
      app._leak(size);
      return saved("a.json", app.emheap.exportSnapshot("perfview"));
    };
    const { out, sessions, warnings } = await merge(
      await record(pools),
      await record(pools, [], "a.pb"),
      await record(await threadsApp()),
      await hotkeyFile(5),
      await hotkeyFile(6),
    );
    assert.equal(sessions, 5);
    assert.match(warnings.join(), /2 files, such as .* do not say which session/);
    const top = (...flags) => ask(["top", out, ...flags]);
    const glyphs = await top("--heap", "glyphs", "--focus", "^take$");
    assert.equal(glyphs.total, 2 * 75);
    assert.match(glyphs.warnings.join(), /sampled about every 100 bytes/);
    assert.equal((await top("--thread", "main thread", "--focus", "^make$")).total, 777);
    assert.equal((await top("--focus", "^leak$")).total, 5 + 6);
    await assertBadInput(["top", out, "--metric", "peak-bytes"], /has no peak-bytes/);
  },
);

test("the result opens in the other commands, and pipes work", async () => {
  const folder = newFolder();
  const [out, pprof] = [`${folder}/a.emheap`, `${folder}/a.pb`];
  const script = 'cat "$2" | "$0" "$1" merge /dev/stdin --out /dev/stdout | cat >"$3"';
  await succeed("sh", ["-c", script, process.execPath, CLI, await steady(), out]);
  await succeedWith(["merge", out, "--out", pprof]);
  assert.equal((await pprofTop(pprof)).get("lose").all, 160);
  const limit = ["check", out, "--focus", "^lose$", "--max-live"];
  assert.deepEqual(
    [(await emheap([...limit, 160])).status, (await emheap([...limit, 159])).status],
    [0, 1],
  );
  await succeedWith(["report", out, "--out", `${folder}/a.html`]);
  for (const command of ["memory", "retainers"])
    await assertBadInput([command, out], /is a merge, .* one session's recording/);
  await assertBadInput(["sql", out, "SELECT * FROM survivors"], /does not know its blocks' ages/);
});
