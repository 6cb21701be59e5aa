// Puts the report's page together: one file, with its script, styles, analysis and data.
import { gzipSync } from "node:zlib";
import { readBuilt } from "../analysis/dist.js";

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
export function reportPage(about, recording) {
  const policy = `default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:${about.isLive ? "; connect-src 'self'" : ""}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>emheap</title>
<link rel="icon" href="data:,">
<style>${readBuilt("report.css")}</style>
<div id="app"><p class="empty">Opening the report. It needs JavaScript and WebAssembly.</p></div>
${embed("about", JSON.stringify(about))}
${embed("analysis", readBuilt("analyzer.wasm"))}
${embed("recording", recording)}
<script type="module">${readBuilt("report.js")}</script>
</html>
`;
}
