// Child processes, workers and instances inherit one EMHEAP_OUT, and each gets a file of its own.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openFiles } from "../../js/analysis/open.js";
import { libraryApp } from "../helpers/apps.js";
import { newFolder, PROGRAMS, succeedInNode } from "../helpers/build.js";
import { succeedWith } from "../helpers/cli.js";

const FAMILY = `${PROGRAMS}/processes.cjs`;
const { script } = await libraryApp();

/** A folder to run in, and a temporary folder for the locks. */
function newPlace() {
  const [cwd, TMPDIR] = [join(newFolder(), "work"), newFolder()];
  mkdirSync(cwd);
  return { cwd, TMPDIR };
}

/** Checks that each file is whole and is named in `output`, and lists them with their live bytes. */
function filesIn({ cwd, TMPDIR }, output) {
  assert.deepEqual(readdirSync(TMPDIR), []);
  const files = readdirSync(cwd).map((name) => {
    const [file] = openFiles(join(cwd, name));
    assert.deepEqual(file.warnings(), []);
    assert.ok(output.includes(name), `${name} is not in:\n${output}`);
    return [name.replace(/pid\d+/, "pidN"), file.last.counters.liveBytes];
  });
  return files.sort((a, b) => a[1] - b[1]);
}

async function play(plan, out, place = newPlace()) {
  const env = { EMHEAP_OUT: out, TMPDIR: place.TMPDIR };
  const { stderr } = await succeedInNode([FAMILY, script, plan], { cwd: place.cwd, env });
  return filesIn(place, stderr);
}

async function playUnderRun(plan) {
  const place = newPlace();
  const { stderr } = await succeedWith(["run", FAMILY, "--out", "a.emheap", "--", script, plan], {
    cwd: place.cwd,
    env: { TMPDIR: place.TMPDIR },
  });
  assert.doesNotMatch(stderr, /partial|warning/);
  return filesIn(place, stderr);
}

const THREE = [
  ["a.emheap", 1000],
  ["a-pidN.emheap", 2000],
  ["a-pidN.emheap", 3000],
];
const MIXED = [
  ["a.emheap", 1000],
  ["a-pidN.emheap", 2000],
  ["a-pidN-2.emheap", 2001],
  ["a-worker1.emheap", 3000],
];

test("processes that start together each get a file, in any format", async () => {
  for (const out of ["a.emheap", "a.speedscope.json"]) {
    const files = await play("fork", out);
    assert.deepEqual(
      files.map(([, bytes]) => bytes),
      [1000, 2000, 3000],
    );
    assert.equal(files.filter(([name]) => name === out).length, 1);
  }
});

test("so do children that run in turn, in another folder or with no profiled parent", async () => {
  assert.deepEqual(await play("sequence", "a.emheap"), THREE);
  assert.deepEqual(await play("runner", "a.emheap"), [
    ["a.emheap", 2000],
    ["a-pidN.emheap", 3000],
  ]);
});

test("so do a child's instances, and a worker", async () => {
  assert.deepEqual(await play("mixed", "a.emheap"), MIXED);
});

test("a new run replaces the file, even after one that was killed", async () => {
  const place = newPlace();
  await assert.rejects(play("killed", "a.emheap", place), { signal: "SIGKILL" });
  for (let run = 0; run < 2; run++)
    assert.deepEqual(await play("alone", "a.emheap", place), [["a.emheap", 1000]]);
});

test("`run` keeps every process's recording, and waits for a child that outlives the app", async () => {
  assert.deepEqual(await playUnderRun("fork"), THREE);
  assert.deepEqual(await playUnderRun("mixed"), MIXED);
  assert.deepEqual(await playUnderRun("orphan"), THREE.slice(0, 2));
});
