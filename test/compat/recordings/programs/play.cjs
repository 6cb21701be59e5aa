// node play.cjs STORY [FORMAT...]: plays a story, then downloads each format, and exits.
const { readFileSync } = require("node:fs");
const { runInThisContext } = require("node:vm");

const [story, ...formats] = process.argv.slice(2);

// Loaded under a bare name, and called by a promise, so that no stack holds a path of this machine.
runInThisContext(readFileSync("stories.js", "utf8"), { filename: "stories.js" });
// As in a minified script, the call is far into its line: at column 2,021.
const minified = `${" ".repeat(2000)}function m(app){app._load_video(20)}`;
runInThisContext(minified, { filename: "bundle.min.js" });

const instance = require("./app.js")();

instance.then(globalThis.stories[story]).then(async () => {
  const app = await instance;
  for (const format of formats) app.emheap.downloadSnapshot(format);
  process.exit();
});
