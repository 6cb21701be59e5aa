// What the flag adds to a build.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { formatRatio, judge, judgeAtMost, kilobytes, printTable } from "./measure.js";
import { build, REAL_PROGRAMS } from "./programs.js";

const CODE_SECTION = 10;

// See src/instrument/filler_functions.h.
const SMALL_BYTES = 50;
const FILLER_BYTES = 3;

function sizesOf(name, variant) {
  const wasm = readFileSync(build(name, variant).replace(/js$/, "wasm"));
  let at = 8;
  const readNumber = () => {
    const byte = wasm[at++];
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * readNumber();
  };
  const skipSized = () => {
    const size = readNumber();
    at += size;
    return size;
  };
  while (wasm[at++] !== CODE_SECTION) skipSized();
  const code = readNumber();
  const bodies = Array.from({ length: readNumber() }, skipSized);
  const small = bodies.filter((size) => size < SMALL_BYTES).length / bodies.length;
  return { code, small, hasFillers: bodies.at(-1) === FILLER_BYTES, file: wasm.length };
}

// Fillers may give the engine back the plain build's inlining budget, and never a higher one.
function judgeSmallFunctions(name, plain, variant) {
  const { small, hasFillers } = sizesOf(name, variant);
  const [before, after] = [plain.small, small].map((share) => `${(100 * share).toFixed(1)}%`);
  judge(
    !hasFillers || small <= plain.small,
    `${name}, ${variant}: ${after} of the functions are small, ${hasFillers ? "with" : "without"} fillers, and ${before} in the plain build`,
  );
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
  for (const [i, name] of REAL_PROGRAMS.entries()) {
    for (const variant of ["stamped", "production"])
      judgeSmallFunctions(name, programs[i][0], variant);
  }
  const contents = readFileSync(new URL("../dist/bridge.js", import.meta.url));
  judge(
    contents.length <= 16 * 1024,
    `the bridge, minified: ${kilobytes(contents.length)} (${kilobytes(gzipSync(contents).length)} gzipped), at most 16 KB`,
  );
}
