// What is measured, and how each build of it is made.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
export const folder = `${root}build/bench`;
const sources = `${folder}/sources`;

const own = (name) => `${root}bench/programs/${name}`;
const DEBIAN_HEADERS = ["-isystem", `${sources}/usr/include`];
const TREE_SITTER = `${sources}/tree-sitter/vendor/tree-sitter/lib`;

const JSON_PROGRAM = {
  work: 5,
  sources: [own("json_users.cpp")],
  flags: DEBIAN_HEADERS,
};

function onTwoThreads(allocator) {
  return {
    ...JSON_PROGRAM,
    flags: [...JSON_PROGRAM.flags, "-pthread"],
    // A fixed memory, because a shared one that grows slows Emscripten's own JS.
    link: [
      "-pthread",
      "-sPTHREAD_POOL_SIZE=1",
      `-sMALLOC=${allocator}`,
      "-sINITIAL_MEMORY=256MB",
      "-sEXIT_RUNTIME",
    ],
  };
}

// `work` is the program's argument. The harness raises it until the plain build takes a second.
export const PROGRAMS = {
  sqlite: {
    work: 5,
    sources: [`${sources}/better-sqlite3/deps/sqlite3/sqlite3.c`, own("sqlite_orders.c")],
    flags: [
      `-I${sources}/better-sqlite3/deps/sqlite3`,
      // With its lookaside pool, SQLite hardly calls malloc.
      "-DSQLITE_OMIT_LOOKASIDE",
      "-DSQLITE_THREADSAFE=0",
      "-DSQLITE_OMIT_LOAD_EXTENSION",
    ],
  },
  duktape: {
    work: 5,
    sources: [`${sources}/usr/share/duktape/duktape.c`, own("duktape_script.c")],
    flags: [`-I${sources}/usr/share/duktape`],
  },
  json: JSON_PROGRAM,
  "tree-sitter": {
    work: 5,
    sources: [
      `${TREE_SITTER}/src/lib.c`,
      ...["parser", "scanner"].map((name) => `${sources}/tree-sitter-javascript/src/${name}.c`),
      own("tree_sitter_parse.c"),
    ],
    flags: [`-I${TREE_SITTER}/include`, `-I${TREE_SITTER}/src`],
  },
  mustache: { work: 5, sources: [own("mustache_pages.cpp")], flags: DEBIAN_HEADERS },
  "mustache-with-lines": { sources: [own("mustache_pages.cpp")], flags: [...DEBIAN_HEADERS, "-g"] },
  "stb-jpeg": { work: 5, sources: [own("stb_jpeg.c")], flags: DEBIAN_HEADERS },
  "virtual-calls": { work: 5, sources: [own("virtual_calls.cpp")], flags: [] },
  scaling: { sources: [own("scaling.c")], flags: [], link: ["-sINITIAL_MEMORY=3400MB"] },
  "json-threads-dlmalloc": onTwoThreads("dlmalloc"),
  "json-threads-mimalloc": onTwoThreads("mimalloc"),
  "many-stacks": { sources: [own("many_stacks.c")], flags: [] },
  "many-blocks": { sources: [own("many_blocks.c")], flags: [] },
  embind: {
    work: 5,
    sources: [own("embind_calls.cpp")],
    flags: [],
    link: ["-lembind", `--pre-js=${root}bench/programs/embind_calls.js`],
  },
};

export const REAL_PROGRAMS = ["sqlite", "duktape", "json", "tree-sitter", "mustache"];

function emheap(options, checkout = root) {
  return [
    `--use-port=${resolve(checkout, "emheap.py")}:banner=false${options}`,
    `--post-js=${root}bench/print-counters.js`,
  ];
}

export const VARIANTS = {
  plain: [],
  stamped: emheap(""),
  "stamped, other checkout": emheap("", process.env.AGAINST),
  "callers=none, other checkout": emheap(":callers=none", process.env.AGAINST),
  "callers=none": emheap(":callers=none"),
  "callers=auto": emheap(":callers=auto"),
  "callers=sampled": emheap(":callers=sampled"),
  sampled: emheap(":sample=512KB"),
  production: emheap(":preset=production"),
  engine: emheap(":stacks=engine"),
  verify: emheap(":stacks=verify"),
  memoryprofiler: [
    "--memoryprofiler",
    "--profiling-funcs",
    `--post-js=${root}bench/memoryprofiler-hooks.js`,
  ],
  lsan: ["-fsanitize=leak", "--profiling-funcs", `--pre-js=${root}bench/lsan-options.js`],
};

function run(command, parameters) {
  execFileSync(command, parameters, { stdio: ["ignore", "inherit", "inherit"] });
}

export function fetchSources() {
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/package.json`, '{"type": "commonjs"}');
  run(`${root}bench/fetch-sources.sh`, [sources]);
}

function compile(name, source) {
  const object = `${folder}/${name}/${source.split("/").pop()}.o`;
  if (!existsSync(object) || statSync(object).mtimeMs < statSync(source).mtimeMs) {
    run("emcc", ["-O2", "-c", source, "-o", object, `-I${root}include`, ...PROGRAMS[name].flags]);
  }
  return object;
}

const built = new Set();

/** Every variant links the same object files. Returns the script. */
export function build(name, variant) {
  mkdirSync(`${folder}/${name}`, { recursive: true });
  const objects = PROGRAMS[name].sources.map((source) => compile(name, source));
  const script = `${folder}/${name}/${variant.replace(/\W+/g, "-")}.js`;
  const common = ["-O2", "-sSTACK_SIZE=1MB", ...(PROGRAMS[name].link ?? ["-sALLOW_MEMORY_GROWTH"])];
  if (!built.has(script)) run("em++", [...objects, ...common, ...VARIANTS[variant], "-o", script]);
  built.add(script);
  return script;
}
