// Opens a heap snapshot with Chrome DevTools' own code.
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { newFolder, ROOT } from "./build.js";
import { once } from "./cli.js";

const WORKER = `${ROOT}node_modules/chrome-devtools-frontend/front_end/entrypoints/heap_snapshot_worker`;

// DevTools' own build generates this file.
const locales = {
  name: "locales",
  setup(bundler) {
    bundler.onResolve({ filter: /\/locales\.js$/ }, ({ path }) => ({ path, namespace: "locales" }));
    bundler.onLoad({ filter: /./, namespace: "locales" }, () => ({
      contents: `export const LOCALES = ["en-US"], BUNDLED_LOCALES = LOCALES, DEFAULT_LOCALE = "en-US",
        REMOTE_FETCH_PATTERN = "", LOCAL_FETCH_PATTERN = "";`,
    }));
  },
};

const devtools = once(async () => {
  const outfile = `${newFolder()}/devtools.mjs`;
  const contents = 'export * from "./HeapSnapshot.ts"; export * from "./HeapSnapshotLoader.ts";';
  const stdin = { contents, resolveDir: WORKER };
  await build({
    stdin,
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
    plugins: [locales],
    logLevel: "error",
  });
  // Node 20 lacks it.
  Promise.withResolvers ??= () => {
    const parts = {};
    parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
    return parts;
  };
  return import(pathToFileURL(outfile).href);
});

export async function loadInDevTools(bytes) {
  const { HeapSnapshotLoader, SecondaryInitManager } = await devtools();
  const problems = [];
  const loader = new HeapSnapshotLoader({
    sendEvent: (name, data) => name === "BrokenSnapshot" && problems.push(data),
  });
  loader.write(new TextDecoder().decode(bytes));
  loader.close();
  const { port1, port2 } = new MessageChannel();
  new SecondaryInitManager(port2);
  const snapshot = await loader.buildSnapshot(port1).finally(() => port1.close());
  if (problems.length > 0) throw new Error(problems.join("\n"));
  const classes = Object.values(snapshot.aggregatesWithFilter({}));
  return {
    snapshot,
    classNamed: (name) => classes.find((each) => each.name === name),
    retainersOf: (index) =>
      snapshot
        .createRetainingEdgesProvider(index)
        .serializeItemsRange(0, 100)
        .items.map((edge) => `${edge.name} in ${edge.node.name}`),
    allocationStackOf: (index) =>
      snapshot.allocationStack(index).map((frame) => frame.functionName),
    comparedWith(earlier) {
      const base = earlier.snapshot.aggregatesForDiff(snapshot.interfaceDefinitions());
      const changes = Object.values(snapshot.calculateSnapshotDiff(1, base));
      return Object.fromEntries(
        changes.map(({ name, addedCount, removedCount }) => [
          name,
          { added: addedCount, removed: removedCount },
        ]),
      );
    },
  };
}
