// What the flag adds to a build.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { formatRatio, judge, judgeAtMost, kilobytes, printTable } from "./measure.js";
import { build, REAL_PROGRAMS } from "./programs.js";

const CODE_SECTION = 10;

function sizesOf(name, variant) {
  const wasm = readFileSync(build(name, variant).replace(/js$/, "wasm"));
  for (let at = 8; ; ) {
    const id = wasm[at++];
    let size = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      size += (wasm[at] & 0x7f) * 2 ** shift;
      more = wasm[at++] >= 0x80;
    }
    if (id === CODE_SECTION) return { code: size, file: wasm.length };
    at += size;
  }
}

export function benchSizes() {
  const [tiny, ...programs] = ["many-blocks", ...REAL_PROGRAMS].map((name) =>
    ["plain", "stamped"].map((variant) => sizesOf(name, variant)),
  );
  const runtime = tiny[1].code - tiny[0].code;
  const ratios = programs.map(([plain, stamped]) => (stamped.code - runtime) / plain.code);
  printTable([
    ["", "plain code", `stamped, less the runtime's ${kilobytes(runtime)}`, "the file, with names"],
    ...programs.map(([plain, stamped], i) => [
      REAL_PROGRAMS[i],
      kilobytes(plain.code),
      formatRatio(ratios[i]),
      `${kilobytes(plain.file)} → ${kilobytes(stamped.file)}`,
    ]),
  ]);
  judgeAtMost(Math.max(...ratios), 1.2, "code size, at worst");
  const contents = readFileSync(new URL("../dist/bridge.js", import.meta.url));
  judge(
    contents.length <= 16 * 1024,
    `the bridge, minified: ${kilobytes(contents.length)} (${kilobytes(gzipSync(contents).length)} gzipped), at most 16 KB`,
  );
}
