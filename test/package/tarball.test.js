// The package as `npm pack` makes it. test/matrix/install.test.js has the slower ways to install.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { newFolder, ROOT, succeed } from "../helpers/build.js";
import { assertCommandsWork, assertLean, quickStart } from "../helpers/install.js";

let project;
const installed = (path) => join(project, "node_modules/emheap", path);

before(async () => {
  const folder = newFolder();
  const pack = ["pack", "--silent", "--pack-destination", folder];
  const { stdout } = await succeed("npm", pack, { cwd: ROOT });
  project = await quickStart(join(folder, stdout.trim()));
});

test("every command works with no emcc on PATH", () => assertCommandsWork(project));

test("the install is within its size limit", () => assertLean(project));

test("the package has what the manual links to, and no tests", () => {
  for (const path of ["LICENSE", "docs/reference.md", "examples/mailbox.c", "sample-app"])
    assert.ok(existsSync(installed(path)), path);
  assert.ok(!existsSync(installed("test")));
});

test("the package has the licence of all that is bundled, copied or linked into dist/", () => {
  const licenses = readFileSync(installed("dist/licenses.txt"), "utf8");
  for (const name of ["chromium-bidi", "d3-hierarchy", "preact", "sql.js", "uplot", "ws"]) {
    const text = readFileSync(join(ROOT, "node_modules", name, "LICENSE"), "utf8");
    assert.ok(licenses.includes(text.trim()), name);
  }
  assert.match(licenses, /==== puppeteer-core .*\s+Apache License/);
  assert.match(licenses, /==== parsel-js, in Puppeteer ====\s+MIT License/);
  for (const holder of ["Emscripten authors", "Rich Felker", "LLVM Project"])
    assert.ok(licenses.includes(holder), holder);
});

test("the package's own dependencies are enough for emheap/playwright and for a browser", async () => {
  const script = `
    const { expectNoLeak } = await import("emheap/playwright");
    await expectNoLeak(null, null, { cycles: 0 }).catch((error) => console.log(error.name));
    const { launchBrowser } = await import("./node_modules/emheap/js/session/browsers.js");
    const browser = await launchBrowser("chromium");
    const page = await browser.newPage();
    await page.setContent("<button onclick='this.textContent = 6 * 7'>ask</button>");
    await page.locator("::-p-text(ask)").click();
    console.log(await page.$eval("button", (button) => button.textContent));
    await browser.close();`;
  const { stdout } = await succeed(process.execPath, ["--input-type=module", "-e", script], {
    cwd: project,
  });
  assert.equal(stdout, "RangeError\n42\n");
});
