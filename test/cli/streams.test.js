// Pipes, devices and standard streams as the commands' inputs and outputs. Each test makes its own.

import assert from "node:assert/strict";
import { lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { cyclesApp, LOSE, libraryApp, steady } from "../helpers/apps.js";
import { ask, emheap, saved, succeedWith } from "../helpers/cli.js";
import { shell } from "../helpers/shell.js";
import { matrixTest, test } from "../helpers/variants.js";

const LOST = new RegExp(`^${LOSE} 160$`, "m");

/** A profile whose output is several times what a pipe holds. */
const MANY = 5000;
const large = () =>
  saved(
    "large.json",
    JSON.stringify({
      Samples: Array.from({ length: MANY }, (_, i) => ({
        Stack: [`f${i}`.padEnd(60, "_")],
        Metric: 8,
      })),
    }),
  );

test("every output goes through a named pipe, which stays a pipe", async () => {
  const variables = { FILE: await steady(), APP: (await cyclesApp()).script };
  const holds = (pattern) => (copy) => assert.match(readFileSync(copy, "utf8"), pattern);
  const hasLoss = async (copy) =>
    assert.equal((await ask(["top", copy, "--focus", "^lose$"])).total, 3 * 16);
  for (const [pipe, command, status, check] of [
    ["p", 'check "$FILE" --junit p', 1, holds(/<failure .*<\/testsuites>/s)],
    ["p.folded", 'export "$FILE" --out p.folded', 0, holds(LOST)],
    ["p", 'report "$FILE" --no-sources --out p', 0, holds(/^<!doctype html>.*<\/script>/is)],
    ["p.emheap", 'run "$APP" --out p.emheap steady 3', 0, hasLoss],
    ["p", 'run "$APP" --out >(cat >log) --cpu p steady 3', 0, holds(/"callFrame"/)],
  ]) {
    const result = await shell(
      `mkfifo ${pipe}; timeout 60 cat ${pipe} >copy & emheap ${command}; s=$?; wait; exit $s`,
      variables,
    );
    assert.equal(result.status, status, result.stderr);
    assert.ok(statSync(`${result.folder}/${pipe}`).isFIFO(), command);
    assert.deepEqual(
      readdirSync(result.folder).filter((name) => name !== "log"),
      ["copy", pipe],
    );
    await check(`${result.folder}/copy`);
  }
});

test("/dev/stdout is written through, be it a socket, a pipe or a file", async () => {
  const FILE = await steady();
  const toSocket = await succeedWith(["export", FILE, "--out", "/dev/stdout"]);
  assert.equal(JSON.parse(toSocket.stdout).profiles[0].unit, "bytes");
  const command = 'emheap export "$FILE" --format collapsed --out';
  const { stdout, folder } = await shell(
    `${command} /dev/stdout | cat; echo before >log; ln -s /dev/stdout link
    { ${command} /dev/stdout; echo between; ${command} link; } >>log`,
    { FILE },
  );
  assert.match(stdout, LOST);
  assert.equal(readFileSync(`${folder}/log`, "utf8"), `before\n${stdout}between\n${stdout}`);
});

test("EMHEAP_OUT may be a pipe or /dev/stdout", async () => {
  const variables = { APP: (await cyclesApp()).script };
  for (const line of [
    'mkfifo p.emheap; timeout 60 cat p.emheap >copy & EMHEAP_OUT=p.emheap node "$APP" steady 3; wait; test -p p.emheap',
    'mkfifo p; timeout 60 cat p >copy & EMHEAP_OUT=p node "$APP" steady 3; wait; test -p p',
    'EMHEAP_OUT=/dev/stdout node "$APP" steady 3 >copy',
  ]) {
    const { status, stderr, folder } = await shell(line, variables);
    assert.equal(status, 0, stderr);
    const { total, warnings } = await ask(["top", `${folder}/copy`, "--focus", "^lose$"]);
    assert.deepEqual([total, warnings], [3 * 16, []]);
  }
  const failed = await shell('touch f; EMHEAP_OUT=/dev/stdout node "$APP" steady 3 1<f', variables);
  assert.equal(failed.status, 2);
  assert.match(failed.stderr, /Cannot write \/dev\/stdout: it is not open for that/);
});

test("a stream gets the first instance's profile, and the second goes to a file", async () => {
  const script =
    "for (const n of [100, 200]) require(process.env.APP)().then((app) => app._leak(n))";
  const { status, stderr, folder } = await shell(
    'EMHEAP_OUT=/dev/stdout node -e "$SCRIPT" | cat >first',
    {
      APP: (await libraryApp()).script,
      SCRIPT: script,
    },
  );
  assert.equal(status, 0, stderr);
  const names = readdirSync(folder);
  assert.deepEqual(names, ["first", "memory-profile-2.speedscope.json"]);
  const totals = names.map(async (name) => (await ask(["top", `${folder}/${name}`])).total);
  assert.deepEqual(await Promise.all(totals), [100, 200]);
});

test("a terminal is written through", async () => {
  // `script` makes a terminal for the command, and `tty` names its device.
  const { stdout, status } = await shell(
    `script -qec '"$NODE" "$CLI" export "$FILE" --format collapsed --out $(tty) >log 2>&1' typescript`,
    { FILE: await steady() },
  );
  assert.equal(status, 0);
  assert.match(stdout.replaceAll("\r", ""), LOST);
});

test("links stay links, and a private file stays private", async () => {
  const { folder, status, stderr } = await shell(
    `set -e; ln -s new to-new.folded; touch old; chmod 600 old; ln -s old to-old.emheap
    emheap export "$FILE" --out to-new.folded; emheap run "$APP" --out to-old.emheap steady 3`,
    { FILE: await steady(), APP: (await cyclesApp()).script },
  );
  assert.equal(status, 0, stderr);
  for (const link of ["to-new.folded", "to-old.emheap"])
    assert.ok(lstatSync(`${folder}/${link}`).isSymbolicLink());
  assert.match(readFileSync(`${folder}/new`, "utf8"), LOST);
  assert.equal((await ask(["top", `${folder}/old`, "--focus", "^lose$"])).total, 3 * 16);
  assert.equal(statSync(`${folder}/old`).mode & 0o777, 0o600);
});

test("a failed write to standard output exits 2 with the cause, in every command", async () => {
  const FILE = await steady();
  for (const command of [
    "--version",
    "top --help",
    "flag",
    'top "$FILE" --json',
    'diff "$FILE" --from cycle:1',
    'check "$FILE"',
    'memory "$FILE"',
    'sql "$FILE" "SELECT 1"',
  ]) {
    // Standard output is open for reading only.
    const { status, stderr } = await shell(`touch f; emheap ${command} 1<f`, { FILE });
    assert.deepEqual(
      [status, stderr],
      [2, "emheap: cannot write to standard output: it is not open for that.\n"],
      command,
    );
  }
});

test("a file that takes only a part of the output is a failure too", async () => {
  for (const command of [
    'top "$FILE" --json >f',
    'export "$FILE" --out /dev/stdout >f',
    'export "$FILE" --out f.pb',
  ]) {
    const { status, stderr, folder } = await shell(
      `echo precious >f.pb; trap "" XFSZ; ulimit -f 1; emheap ${command}`,
      { FILE: large() },
    );
    assert.equal(status, 2, command);
    assert.match(
      stderr,
      /^emheap: cannot write .*: the file is over the system's size limit\.\n$/i,
    );
    assert.equal(readFileSync(`${folder}/f.pb`, "utf8"), "precious\n");
  }
});

test("a slow reader gets everything, and one that leaves early changes no exit status", async () => {
  const FILE = large();
  const slow = await shell(
    'emheap top "$FILE" --json | { read -rn1 c; sleep 0.2; echo -n $c; cat; }',
    { FILE },
  );
  assert.equal(JSON.parse(slow.stdout).stacks.length, MANY);
  for (const [command, expected] of [
    ['top "$FILE" --limit 0', 0],
    ['check "$FILE" --max-live 1 --limit 0', 1],
    ['export "$FILE" --out /dev/stdout', 0],
  ]) {
    const { status, stderr } = await shell(`emheap ${command} | head -c 1`, { FILE });
    assert.deepEqual([status, stderr], [expected, ""], command);
  }
});

matrixTest("piped input is read, and has the same size limits as a file", async () => {
  const FILE = await steady();
  const piped = await shell('cat "$FILE" | emheap top /dev/stdin --focus "^lose$" --json', {
    FILE,
  });
  assert.equal(JSON.parse(piped.stdout).total, 160);
  const several = await shell('emheap top <(cat "$FILE") --json', { FILE: large() });
  assert.equal(JSON.parse(several.stdout).total, 8 * MANY);
  const suppress = (input) => shell(`emheap check "$FILE" --suppressions <(${input})`, { FILE });
  assert.equal((await suppress(`yes leak:lose | head -c ${10 * 1000}`)).status, 0);
  for (const [result, limit] of [
    [await suppress("yes leak:lose"), 1],
    [await shell("emheap top <(yes)"), 1024],
  ]) {
    assert.equal(result.status, 2);
    assert.match(result.stderr, new RegExp(`it is over the limit of ${limit} MB`));
  }
});

test("a query may begin with a comment, and a wrong option is still refused", async () => {
  const file = await steady();
  for (const comment of ["-- the answer", "--json", "--a=b", "--"]) {
    assert.deepEqual(await ask(["sql", file, `${comment}\nSELECT 42 AS n`]), [{ n: 42 }]);
  }
  const wrong = await emheap(["sql", file, "-- a\nSELECT 1", "--jsno"]);
  assert.deepEqual([wrong.status, /unknown option '--jsno'/.test(wrong.stderr)], [2, true]);
});
