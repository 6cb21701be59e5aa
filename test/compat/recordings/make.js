// node make.js FOLDER: saves a set of recordings, made by the package under test, in a new folder.
// A set that is committed is never made again; see ../README.md.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BUILDS, record } from "./record.js";

const files = new Map();
for (const story of Object.keys(BUILDS)) {
  files.set(`${story}.emheap`, readFileSync(await record(story)));
}

// As if the process had died while it wrote its last snapshot. The end record is 10 bytes long.
files.set("cut-off.emheap", files.get("leaky.emheap").subarray(0, -20));

// These are not named .json, so that no formatter touches them.
const DOWNLOADS = [
  ["speedscope", ".speedscope.json", "download.speedscope"],
  ["perfview", ".PerfView.json", "download.perfview"],
  ["recording", "Z.emheap", "download.emheap"],
];
const formats = DOWNLOADS.map(([format]) => format);
const downloads = dirname(await record("leaky", formats));
for (const [, ending, name] of DOWNLOADS) {
  const download = readdirSync(downloads).find((each) => each.endsWith(ending));
  files.set(name, readFileSync(join(downloads, download)));
}

// This fails if the folder is there already.
const folder = process.argv[2];
mkdirSync(folder);
let sums = "";
for (const [name, bytes] of files) {
  writeFileSync(join(folder, name), bytes);
  sums += `${createHash("sha256").update(bytes).digest("hex")}  ${name}\n`;
}
writeFileSync(join(folder, "SHA256SUMS"), sums);
