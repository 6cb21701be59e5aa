// Puts the report's page together: one file, with its script, styles, analysis and data.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { findAnalysis } from "../analysis/build.js";

async function bundle() {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("../report/main.tsx", import.meta.url))],
    outdir: "report",
    write: false,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    tsconfigRaw: { compilerOptions: { jsx: "react-jsx", jsxImportSource: "preact" } },
  });
  const [script, style] = [".js", ".css"].map(
    (ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text,
  );
  return { script, style };
}

/**
 * As base64, nothing of the user's can be taken for markup.
 * @param {string} id
 * @param {Uint8Array | string} content
 */
const embed = (id, content) =>
  `<script type="application/gzip" id="${id}">${gzipSync(content).toString("base64")}</script>`;

/**
 * @param {import("../report/payload.js").About} about
 * @param {Uint8Array} recording
 */
export async function reportPage(about, recording) {
  const { script, style } = await bundle();
  const policy = `default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:${about.isLive ? "; connect-src 'self'" : ""}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>emheap</title>
<link rel="icon" href="data:,">
<style>${style}</style>
<div id="app"><p class="empty">Opening the report. It needs JavaScript and WebAssembly.</p></div>
${embed("about", JSON.stringify(about))}
${embed("analysis", readFileSync(findAnalysis()))}
${embed("recording", recording)}
<script type="module">${script}</script>
</html>
`;
}
