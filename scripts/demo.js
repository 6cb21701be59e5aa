// Finds the sample's leak twice: as a visitor would, with the hotkey, and as CI would.
import { spawnSync } from "node:child_process";
import { serve } from "../js/session/serve.js";
import edit from "../sample-app/scenario.js";
import { launchChromium, pressHotkey } from "./browser.js";

const ROUNDS = 5;
const [BEFORE, AFTER] = ["before", "after"].map((name) => `build/demo/${name}.speedscope.json`);
const RECORDING = "build/demo/run.emheap";

function emheap(command, expectedStatus = 0) {
  console.log(`\n$ npx emheap ${command}`);
  const parameters = ["js/cli/main.js", ...command.split(" ")];
  const { status } = spawnSync(process.execPath, parameters, { stdio: "inherit" });
  if (status !== expectedStatus) throw new Error(`It ended with ${status}, not ${expectedStatus}.`);
}

async function useTheHotkey() {
  const server = await serve("build/sample");
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    page.on("console", (message) => console.log(`  ${message.text()}`));
    await page.goto(server.url);
    await edit(page);
    await (await pressHotkey(page)).saveAs(BEFORE);
    for (let round = 0; round < ROUNDS; round++) await edit(page);
    await (await pressHotkey(page)).saveAs(AFTER);
    await page.screenshot({ path: "build/demo/sample.png" });
  } finally {
    await browser.close();
    server.close();
  }
}

console.log(
  `In headless Chromium: Ctrl+Shift+H, ${ROUNDS} rounds of edits, and Ctrl+Shift+H again`,
);
await useTheHotkey();
emheap(`diff ${BEFORE} ${AFTER} --limit 1`);
console.log(`\nTo see the heap: npx speedscope ${AFTER}`);

emheap(
  `run build/sample/index.html --scenario sample-app/scenario.js --cycles 10 --out ${RECORDING}`,
);
emheap(`check ${RECORDING} --limit 1`, 1);
emheap(`report ${RECORDING} --out build/demo/report.html --source-root sample-app`);
