// Uses the sample as a visitor would, takes two snapshots with the hotkey, and says what grew.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { serve } from "../js/drive/serve.js";
import { launchChromium, pressHotkey } from "./browser.js";
import { weightsByStack } from "./speedscope-file.js";

const FILTERS = ["Warm", "Sharpen", "Blur", "Cool"];
const ROUNDS = 5;

async function editThenSnapshot(page, rounds, name) {
  for (let round = 0; round < rounds; round++) {
    for (const filter of FILTERS) await page.getByRole("button", { name: filter }).click();
  }
  const path = resolve(`build/demo/${name}.speedscope.json`);
  await (await pressHotkey(page)).saveAs(path);
  return { path, stacks: weightsByStack(JSON.parse(readFileSync(path, "utf8"))) };
}

const server = await serve("build/sample");
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.on("console", (message) => console.log(`  ${message.text()}`));
  console.log("Opening the sample in headless Chromium");
  await page.goto(server.url);
  const before = await editThenSnapshot(page, 1, "before");
  const after = await editThenSnapshot(page, ROUNDS, "after");
  await page.screenshot({ path: "build/demo/sample.png" });

  const [stack, growth] = [...after.stacks]
    .map(([key, bytes]) => [key, bytes - (before.stacks.get(key) ?? 0)])
    .reduce((largest, entry) => (entry[1] > largest[1] ? entry : largest));
  if (growth <= 0) throw new Error("The sample's leak did not show in the profile.");
  console.log(`\nLeaked ${growth.toLocaleString("en")} bytes in ${ROUNDS} rounds of edits, at\n`);
  for (const frame of stack.split(";").reverse()) {
    console.log(`    ${frame.length > 110 ? `${frame.slice(0, 109)}…` : frame}`);
  }
  console.log(`\nThe profile is ${after.path}\nOpen it with: npx speedscope ${after.path}`);
} finally {
  await browser.close();
  server.close();
}
