import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { assertRefused, link, newFolder } from "../helpers/build.js";
import { portAfter } from "../helpers/port.js";

const REFUSALS = [
  [{ options: "colour=red" }, /unknown option `colour`. The options are .*stacks, /],
  [{ options: "stacks=fast" }, /`stacks=fast` is not valid. Use stamped, engine or verify/],
  [{ options: "budget=12XB" }, /`budget=12XB` is not valid. Use auto, or a size/],
  [{ options: "budget=-1" }, /`budget=-1` is not valid/],
  [{ options: "budget=100GB" }, /the budget must be under 2048 MB/],
  [{ options: "namespace=a;b" }, /`namespace=a;b` is not valid/],
  [{ options: "hotkey=100%s" }, /`hotkey=100%s` is not valid. Use true or false/],
  [{ flags: ["-fsanitize=address"] }, /AddressSanitizer .* Link without -fsanitize=address/],
  [{ flags: ["-sMALLOC=none"] }, /-sMALLOC=none leaves no allocator/],
  [{ options: "callers=some" }, /Use all, auto, sampled or none/],
  [{ options: "sample=2GB" }, /`sample=2GB` is too large/],
  [{ output: "app.wasm" }, /needs Emscripten's JavaScript/],
];

for (const [settings, message] of REFUSALS) {
  test(`refused with one message: ${Object.values(settings).join(" ")}`, async () => {
    assertRefused(await link("metrics.c", settings), message);
  });
}

test("an emcc that is too old is refused", async () => {
  const folder = newFolder();
  writeFileSync(`${folder}/emscripten-version.txt`, "3.1.54\n");
  const port = portAfter(
    `from tools import utils\nutils.path_from_root = lambda name: ${JSON.stringify(folder)} + "/" + name`,
  );
  const result = await link("metrics.c", { flags: [port], options: null });
  assertRefused(result, /Emscripten 3.1.54 is too old. Use 3.1.58 or later/);
});
