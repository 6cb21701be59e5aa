// The recordings and reports that the tests of the page share.
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { buildGraphApp } from "../../helpers/apps.js";
import { build, newFolder, PROGRAMS } from "../../helpers/build.js";
import { once, record, succeedWith } from "../../helpers/cli.js";

export const SCOPE = ".scope";
export const CURRENT_LINE = ".listing [aria-current=true]";
export const rowsOf = (table) => `table[aria-label="${table}"] tbody tr`;

/** Writes a report, and returns its URL. */
export async function reportOn(file, flags = ["--source-root", PROGRAMS]) {
  const out = `${newFolder()}/report.html`;
  await succeedWith(["report", file, "--out", out, ...flags]);
  return pathToFileURL(out).href;
}

/** Records programs/report.c. Snapshot N is the end of cycle N, and the mark "end" has a heap graph. */
export const recordLeaks = async (cycles, name) => record(await leaksApp(), [cycles], name);
const leaksApp = once(() => build("report.c", { flags: ["-O1", "-g"] }));

/** Ten cycles. */
export const leaks = once(() => recordLeaks(10));
export const leaksReport = once(async () => reportOn(await leaks()));

/** Records three cycles of programs/graph.cpp. The first builds its graph, and loses 7,777 bytes. */
export async function recordGraph(eachCycle) {
  const { folder } = await buildGraphApp("-O2");
  writeFileSync(
    `${folder}/a.mjs`,
    `export default (app, { cycle }) => { if (cycle === 1) app.build(10); ${eachCycle} };`,
  );
  await succeedWith("run app.js --scenario a.mjs --cycles 3 --out a.emheap".split(" "), {
    cwd: folder,
  });
  return `${folder}/a.emheap`;
}
