// `emheap run --live`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { libraryApp } from "../helpers/apps.js";
import { CLI } from "../helpers/cli.js";
import { eventually } from "../helpers/eventually.js";
import { SCOPE } from "./support/reports.js";

/** Runs a command beside library.c's app.js and a script, and returns once its report is served. */
async function startLive(t, command, script) {
  const { folder } = await libraryApp();
  writeFileSync(`${folder}/a.mjs`, script);
  const child = spawn(
    process.execPath,
    [CLI, ...command.split(" "), "--out", "a.emheap", "--live"],
    { cwd: folder },
  );
  const exit = once(child, "exit");
  t.after(() => child.kill());
  const lines = [];
  const [line] = await once(
    createInterface(child.stderr).on("line", (each) => lines.push(each)),
    "line",
  );
  return { child, exit, lines, url: /http:\/\/127\.0\.0\.1:\d+\//.exec(line)[0] };
}

export default {
  async "a live report follows the app, and a drag survives its updates"(open, t) {
    const { child, exit, lines, url } = await startLive(
      t,
      "run app.js --scenario a.mjs --cycles 3 --interval 0",
      `import { once } from "node:events";
      export default async (app) => { await once(process.stdin, "data"); app._leak(100); };`,
    );
    const page = await open(url);
    const cycle = async (bytes) => {
      child.stdin.write("\n");
      await page.see(SCOPE, `:${bytes} B live`);
    };
    await page.see(SCOPE, ":0 B live");
    await cycle(100);
    await page.drag(0, 1, () => cycle(200));
    await page.see(SCOPE, /^From .* to cycle:1 .*\+100 B live/);
    await page.see(".badge", ["Live"]);
    await page.click("Go to the end");
    await cycle(300);
    await page.see(".badge", ["Finished"]);
    const [response] = await once(get(url, { headers: { host: "example.test:80" } }), "response");
    assert.equal(response.resume().statusCode, 403);
    await eventually(() => assert.match(lines.at(-1), /stays until Ctrl\+C/));
    child.kill("SIGINT");
    assert.deepEqual(await exit, [0, null]);
  },

  async "a live run that reaches its --duration has finished, and has not crashed"(open, t) {
    // The duration counts from the module's start, which waits until the page is open.
    const { child, exit, url } = await startLive(
      t,
      "run a.mjs --duration 1",
      `import { once } from "node:events";
      import create from "./app.js";
      await once(process.stdin, "data");
      const app = await create();
      app._leak(100);
      setInterval(() => {}, 1000);`,
    );
    const page = await open(url);
    child.stdin.write("\n");
    await page.see(".badge", ["Finished"]);
    assert.deepEqual(await exit, [0, null]);
    await page.see(SCOPE, ":100 B live");
    assert.doesNotMatch((await page.texts(".summary"))[0], /crash|cut off|not a whole run/);
  },
};
