// "emheap/playwright", in Playwright's own runner. programs/leaks.spec.js has the user's tests.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { linkApp, PROGRAMS } from "./support/app.js";
import { appPage, launchOptions } from "./support/browser.js";
import { ask } from "./support/emheap.js";
import { assertHas, only } from "./support/expect.js";
import { portFlag } from "./support/link.js";
import { addPlaywright, PLAYWRIGHT_RUNNER } from "./support/playwright.js";
import { node } from "./support/process.js";
import { serve } from "./support/server.js";

const cwd = await linkApp([portFlag()], {
  "index.html": appPage(),
  "leaks.txt": "leak:take_many\n",
});
addPlaywright(cwd);
cpSync(join(PROGRAMS, "leaks.spec.js"), join(cwd, "leaks.spec.mjs"));

const use = { baseURL: await serve(cwd), launchOptions: launchOptions() };
writeFileSync(
  join(cwd, "playwright.config.mjs"),
  `export default ${JSON.stringify({ use, workers: 1, timeout: 0 })};`,
);
const { stdout } = await node([PLAYWRIGHT_RUNNER, "test", "--reporter=json"], { cwd });
const { specs } = JSON.parse(stdout).suites[0];
const resultOf = (title) => only(specs, { title }).tests[0].results[0];

for (const title of ["a clean action passes", "maxGrowth", "suppressions", "testInfo"]) {
  test(`expectNoLeak: ${title}`, () => assertHas(resultOf(title), { status: "passed" }));
}

test("expectNoLeak: a leak throws, and the recording is attached", async () => {
  const { status, attachments } = resultOf("a leak throws");
  assertHas(status, "passed");
  const { path } = only(attachments, { name: "heap.emheap" });
  assertHas(await ask(["top", path, "--at", "cycle"]), { total: (2 + 4) * 64 });
});
