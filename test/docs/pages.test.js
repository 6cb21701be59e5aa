// Follows each task page of the manual as a reader would, in a copy of examples/, and compares the
// commands' output and status with the page. markdown.js says how a page marks its blocks.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after } from "node:test";
import { test, testVariants } from "../helpers/variants.js";
import { MANUAL_STEPS } from "./manual-steps.js";
import { ROOT, stepsOf } from "./markdown.js";
import { matchesShown } from "./output.js";

/** Every other page in docs/ is a task page. */
const LOOK_UP_PAGES = [
  "builds.md",
  "development.md",
  "findings.md",
  "internals.md",
  "limits.md",
  "performance.md",
  "recording.md",
  "reference.md",
  "source-maps.md",
  "symbols.md",
  "verdicts.md",
  "uno.md",
];

/** The task pages that need the matrix's tools or links, or whose commands other tests have run. */
const MATRIX_PAGES = [
  "commands.md",
  "duckdb.md",
  "finding-a-leak.md",
  "many-users.md",
  "memory.md",
  "out-of-memory.md",
  "production.md",
  "pyroscope.md",
  "report.md",
  "retainers.md",
  "rust.md",
  "sql.md",
  "stack-overflow.md",
];

// The sizes in examples/notes.c, examples/mailbox.c and examples/chat.c.
const [TEXT, THUMBNAIL, FONT] = [4000, 50 * 50 * 4, 200_000];
const [MESSAGES, STRUCT, BODY, MATCHES] = [2000, 4 + 4 + 92, 4000, 250 * 4];
const [RECEIPT, PREVIEW, EMOJI] = [100, 2000, 500_000];

const n = (number) => number.toLocaleString("en-US");

/** The file and line of the viewer that has the comment "Leak NUMBER". */
function lineOfLeak(path, number) {
  const lines = fs.readFileSync(join(ROOT, "examples/viewer", path), "utf8").split("\n");
  return `${basename(path)}:${lines.findIndex((line) => line.includes(`// Leak ${number}:`)) + 1}`;
}

/** What the examples' arithmetic says a page must print, so that pasting wrong output cannot pass. */
const HEADLINES = {
  "finding-a-leak.md": [
    `10 Mesh a cycle, made at drawThumbnails (${lineOfLeak("src/scene.ts", 1)})`,
    `1 Mesh a cycle, made at drawShadow (${lineOfLeak("src/scene.ts", 2)})`,
    `1 FloatList a cycle, made at measure (${lineOfLeak("src/scene.ts", 3)})`,
    `Allocated at setTheme(std::string const&) (${lineOfLeak("engine.cpp", 4)})`,
    `Allocated at beginEdit(std::string const&) (${lineOfLeak("engine.cpp", 5)})`,
    "\n5 findings:",
    "ok   Growth over 9 cycles: 0 bytes a cycle",
  ],
  "attach.md": ["Allocated at countNotes (count-notes.cjs:5), never freed"],
  "hotkey.md": [`+${n(5 * THUMBNAIL)} live-bytes`],
  "ci.md": [
    `${n(FONT + 10 * THUMBNAIL + TEXT)} bytes at the peak`,
    `FAIL Growth over 9 cycles: ${n(THUMBNAIL)} bytes a cycle`,
  ],
  "playwright.md": [`Growth over 3 cycles: ${n(THUMBNAIL)} bytes a cycle`],
  "node-tests.md": [`Growth over 10 cycles: ${n(THUMBNAIL)} bytes a cycle`],
  "production.md": ["of 3 sessions", "draw_thumbnail (notes.c:28)"],
  "run.md": [
    `${n(MESSAGES * STRUCT + MATCHES)} bytes live at the end`,
    `${n(MESSAGES * (STRUCT + BODY) + MATCHES)} bytes at the peak`,
  ],
  "commands.md": [
    `${n(MESSAGES * (STRUCT + BODY))} live-bytes in 2 stacks`,
    `${n(MATCHES - MESSAGES * BODY)} live-bytes from`,
  ],
  "memory.md": [`${n(MESSAGES * STRUCT + MATCHES)} `, "This is fragmentation"],
  "retainers.md": [
    `${n(MESSAGES * STRUCT)} bytes retained by ${n(MESSAGES)} ×`,
    `${n(MATCHES)} bytes retained by 1 ×`,
  ],
  "out-of-memory.md": [`Live: ${5 * 3_000_000 + 6 * STRUCT} bytes`],
  "stack-overflow.md": [`it has ${64 * 1024} bytes`],
  "rust.md": [
    `Growth over 9 cycles: ${n(250 * 4)} bytes a cycle`,
    "::open (notebook.rs:15), never",
  ],
  "many-users.md": [
    `${n(54 * RECEIPT + 30 * PREVIEW + 2 * EMOJI)} live-bytes in 3 lines`,
    `+${n(27 * RECEIPT + 15 * PREVIEW)} live-bytes from snapshot 1`,
    `+${n(60 * PREVIEW)} live-bytes from old.emheap`,
  ],
  "duckdb.md": [`send_receipt | ${60 * RECEIPT} `, `show_preview | ${60 * PREVIEW} `],
  "sql.md": [` ${MESSAGES * (STRUCT + BODY)}\n`, `"size":${MATCHES}}`],
};

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "emheap-docs-")));
after(() => fs.rmSync(scratch, { recursive: true }));

/** A copy of examples/ in which this checkout, Playwright and sql.js are installed. */
function newProject() {
  const folder = fs.mkdtempSync(join(scratch, "project-"));
  fs.cpSync(join(ROOT, "examples"), folder, { recursive: true });
  fs.mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  fs.writeFileSync(join(folder, "package.json"), "{}");
  const { bin } = JSON.parse(fs.readFileSync(join(ROOT, "package.json"), "utf8"));
  for (const [name, target] of Object.entries({
    emheap: ".",
    ".bin/emheap": bin.emheap,
    "@playwright": "node_modules/@playwright",
    "sql.js": "node_modules/sql.js",
    ".bin/playwright": "node_modules/@playwright/test/cli.js",
  })) {
    fs.symlinkSync(join(ROOT, target), join(folder, "node_modules", name));
  }
  return folder;
}

/** Runs a command with both streams in one pipe, and with `$?` set to `lastStatus`. */
function shell(command, lastStatus, cwd) {
  // FORCE_COLOR comes from node:test in a terminal, and Playwright prints more under CI.
  const { FORCE_COLOR, CI, GITHUB_ACTIONS, NODE_TEST_CONTEXT, ...env } = process.env;
  // A make that runs under another one names each folder that it enters.
  for (const name of ["MAKEFLAGS", "MAKELEVEL"]) delete env[name];
  // npx must use the project's own programs, and `npm test` would point it at the checkout.
  for (const name of Object.keys(env).filter((each) => each.startsWith("npm_"))) delete env[name];
  Object.assign(env, { npm_config_offline: "true", npm_config_update_notifier: "false" });
  const script = `exec 2>&1; (exit ${lastStatus}); ${command}`;
  return new Promise((resolve, reject) => {
    execFile("bash", ["-c", script], { cwd, env, timeout: 600_000 }, (error, printed) => {
      if (error && typeof error.code !== "number") reject(error);
      else resolve({ status: error?.code ?? 0, printed });
    });
  });
}

/** Runs a `console` block, and returns all that it printed. */
async function runBlock(block, folder) {
  let [all, lastStatus] = ["", 0];
  for (const [i, { command, output }] of block.commands.entries()) {
    const { status, printed } = await shell(command, lastStatus, folder);
    const transcript = `$ ${command}\n${printed}`;
    if (block.commands[i + 1]?.command !== "echo $?") {
      assert.ok(status === 0, `the page does not show status ${status} for\n${transcript}`);
    }
    assert.ok(matchesShown(printed, output, block), `${transcript}\nbut the page shows\n${output}`);
    [all, lastStatus] = [all + printed, status];
  }
  return all;
}

/** Does a page's steps in a new project. Returns its folder, and all that was printed. */
async function follow(markdown, t) {
  const folder = newProject();
  let printed = "";
  for (const step of stepsOf(markdown)) {
    const { kind, name, text } = step;
    if (kind === "run") {
      printed += await runBlock(step, folder);
    } else if (kind === "file" || kind === "append") {
      fs.writeFileSync(join(folder, name), `${text}\n`, { flag: kind === "file" ? "wx" : "a" });
    } else if (kind === "excerpt") {
      const source = fs.readFileSync(join(folder, name), "utf8");
      assert.ok(source.includes(text), `${name} does not have\n${text}`);
    } else if (kind === "follows") {
      const filter = (path) => !path.endsWith("node_modules");
      fs.cpSync((await followPage(name, t)).folder, folder, { recursive: true, filter });
    } else if (kind === "step") {
      await MANUAL_STEPS[name](folder, t);
    }
  }
  return { folder, printed };
}

const followed = new Map();

/** A page is followed once, however many others start from its files. */
function followPage(name, t) {
  if (!followed.has(name)) {
    followed.set(name, follow(fs.readFileSync(join(ROOT, "docs", name), "utf8"), t));
  }
  return followed.get(name);
}

const taskPages = fs
  .readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md") && !LOOK_UP_PAGES.includes(name));

for (const name of new Set([...taskPages, ...Object.keys(HEADLINES)])) {
  const page = { [MATRIX_PAGES.includes(name) ? "matrix" : "test"]: [name] };
  testVariants("a page shows what its commands print", { page }, async (_, t) => {
    const { printed } = await followPage(name, t);
    for (const headline of HEADLINES[name] ?? []) {
      assert.ok(printed.includes(headline), `"${headline}" is not in\n${printed}`);
    }
  });
}

test("a page that is wrong, or has a block that is not tested, fails", async (t) => {
  const block = (language, text) => `\`\`\`${language}\n${text}\n\`\`\`\n`;
  const good = block("console", "$ echo 12 bytes\n12 bytes");
  await follow(good, t);
  for (const [markdown, message] of [
    [block("console", "$ echo 12 bytes\n13 bytes"), /but the page shows\n13 bytes/],
    [block("console", "$ echo warning >&2"), /warning\n\nbut the page shows/],
    [block("console", "$ false"), /does not show status 1/],
    [block("console", "$ true\n$ echo $?\n1"), /0\n\nbut the page shows\n1/],
    [good + block("sh", "make"), /neither run nor marked/],
    [`${good}<!-- not run: -->\n${block("sh", "make")}`, /unknown comment/],
    [`<!-- not run: it is slow -->\n${good}`, /must have a console block/],
    [`<!-- varies: 14 bytes -->\n${good}`, /is not shown/],
    [`${good}<!-- excerpt: notes.c -->\n${block("c", "int absent;")}`, /does not have/],
  ]) {
    await assert.rejects(follow(markdown, t), message);
  }
});

test("only the numbers that a page says vary may differ", () => {
  const shown = "at 0.05 s): 900 bytes, 3 KB\n[…]\nend";
  const matches = (printed) => matchesShown(printed, shown, { varies: ["3 KB"] });
  assert.ok(matches("at 12.30 s): 900 bytes, 1,024.5 KB\none\ntwo\nend\n"));
  assert.ok(!matches("at 0.05 s): 901 bytes, 3 KB\none\nend\n"));
  assert.ok(!matches("at 0.05 s): 900 bytes, 3 MB\none\nend\n"));
  assert.ok(!matches("at 0.05 s): 900 bytes, 3 KB\none\nend\nmore\n"));
});
