// The report's page. Each file beside this one has the tests of one job, as an object of functions that
// take the means to open a report. They all run from here, so that they share one browser and their links.
import { BROWSERS, test, testVariants } from "../helpers/variants.js";
import commands from "./commands.js";
import exports from "./exports.js";
import files from "./files.js";
import layout from "./layout.js";
import live from "./live.js";
import navigation from "./navigation.js";
import retainers from "./retainers.js";
import sample from "./sample.js";
import summary from "./summary.js";
import { openReport } from "./support/page.js";
import timeline from "./timeline.js";
import views from "./views.js";

const JOBS = [
  summary,
  navigation,
  timeline,
  views,
  retainers,
  exports,
  files,
  layout,
  live,
  commands,
];

for (const [title, body] of JOBS.flatMap(Object.entries)) {
  testVariants(title, { browser: BROWSERS }, ({ browser }, t) =>
    body((url, state) => openReport(t, browser, url, state), t),
  );
}

for (const [title, body] of Object.entries(sample)) test(title, body);
