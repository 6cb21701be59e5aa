// How `emheap merge` grows with the number of files.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { compareSizes } from "./analysis.js";
import { judge, judgeAtMost, measureCommand } from "./measure.js";
import { build, folder } from "./programs.js";

const STACKS = 500;
const UPLOADS_EACH = 5;

/** A real pprof file, which becomes an upload of another session when its comment is changed. */
function recordOne() {
  const file = `${folder}/upload.pb`;
  execFileSync(process.execPath, [build("many-stacks", "stamped"), String(STACKS), "1"], {
    env: { ...process.env, EMHEAP_OUT: file },
    stdio: "pipe",
  });
  return fs.readFileSync(file, "latin1");
}

function writeUploads(template, count) {
  const uploads = `${folder}/uploads-${count}`;
  fs.rmSync(uploads, { recursive: true, force: true });
  fs.mkdirSync(uploads);
  for (let i = 0; i < count; i++) {
    // The session, the start, the time, and that the totals count from the upload before.
    const facts = `${1 + Math.floor(i / UPLOADS_EACH)} 1 ${1 + (i % UPLOADS_EACH)} 1`;
    const text = template.replace(/(?<=#emheap )\d+ \d+ \d+ 0/, (old) =>
      facts.padStart(old.length, "0"),
    );
    fs.writeFileSync(`${uploads}/${i}.pb`, text, "latin1");
  }
  return uploads;
}

export function benchMerge({ rounds }) {
  const template = recordOne();
  const size = (template.length / 1024).toFixed(0);
  console.log(`1,000 → 10,000 uploads of ${STACKS} stacks (${size} KB), ${UPLOADS_EACH} a session`);
  const folders = [1000, 10_000].map((count) => writeUploads(template, count));
  const merge = (uploads) => measureCommand(["merge", uploads, "--out", `${folder}/all.emheap`]);
  const [{ megabytes }] = compareSizes({ merge }, folders, Math.min(rounds, 3));
  judgeAtMost(megabytes[1] / megabytes[0], 1.5, "the memory, for the same stacks");
  const { stderr } = merge(folders[0]);
  judge(stderr.includes("merged 1,000 files of 200 sessions"), "every file was merged");
  for (const uploads of folders) fs.rmSync(uploads, { recursive: true });
}
