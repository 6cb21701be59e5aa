// Reads the manual's Markdown: its links, its anchors, and the steps of a task page.
//
// On a task page, a `console` block is run: "$ " starts a command, and the lines after it are its
// output. A command must succeed, unless the next one is `echo $?`. Every other code block needs one
// of the first four of these comments on the line before it.
//
//     <!-- file: NAME -->       the reader saves the block as NAME
//     <!-- append: NAME -->     the reader adds the block to the end of NAME
//     <!-- excerpt: NAME -->    the block is quoted from NAME
//     <!-- not run: REASON -->  the test cannot run the block
//     <!-- varies: A | B -->    in the next block, the numbers in the texts A and B may differ
//     <!-- ignores: REGEX -->   the next block's commands may also print lines that match
//     <!-- follows: PAGE -->    the page starts with the files that PAGE leaves
//     <!-- step: NAME -->       the reader does something here that manual-steps.js does as NAME
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import GithubSlugger from "github-slugger";
import { marked } from "marked";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const BLOCK_KINDS = ["file", "append", "excerpt", "not run"];

/** All the tokens of a page in reading order, nested ones included. */
function tokensOf(markdown) {
  const tokens = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}

/** The targets of a page's links and images. */
export function linksOf(markdown) {
  return tokensOf(markdown)
    .filter(({ type }) => type === "link" || type === "image")
    .map(({ href }) => href);
}

/** The anchors that GitHub gives to a page's headings. */
export function anchorsOf(markdown) {
  const slugger = new GithubSlugger();
  const plainText = (token) => token.tokens?.map(plainText).join("") ?? token.text;
  return tokensOf(markdown)
    .filter(({ type }) => type === "heading")
    .map((heading) => slugger.slug(plainText(heading)));
}

/** Splits a `console` block. A command goes on to the next line while a double quote is open. */
function commandsOf(text) {
  assert.match(text, /^\$ /, "a console block must start with a command");
  return text
    .split(/^\$ /m)
    .slice(1)
    .map((part) => {
      const [, command, output] = /^((?:[^"\n]|"[^"]*")+)\n?(.*)$/s.exec(part);
      return { command, output };
    });
}

/** The step for a code block, given the comments that stand before it. */
function blockStep({ lang, text }, comments) {
  const kind = BLOCK_KINDS.find((name) => name in comments);
  if (kind) return { kind, name: comments[kind], text };
  assert.equal(lang, "console", `this block is neither run nor marked with a reason:\n${text}`);
  const varies = comments.varies?.split(" | ") ?? [];
  for (const each of varies) assert.ok(text.includes(each), `"${each}" varies, but is not shown`);
  const ignores = comments.ignores ? [new RegExp(comments.ignores)] : [];
  return { kind: "run", commands: commandsOf(text), varies, ignores };
}

/** What a reader of a task page does, in order. Throws if a code block would go untested. */
export function stepsOf(markdown) {
  const steps = [];
  let comments = {};
  for (const token of tokensOf(markdown)) {
    if (token.type === "code") {
      steps.push(blockStep(token, comments));
      comments = {};
    } else if (token.type === "html") {
      const [, kind, name] = /^<!-- ([a-z ]+): (\S.*) -->\s*$/.exec(token.text) ?? [];
      if (kind === "follows" || kind === "step") steps.push({ kind, name });
      else if ([...BLOCK_KINDS, "varies", "ignores"].includes(kind)) comments[kind] = name;
      else assert.fail(`unknown comment: ${token.text}`);
    }
  }
  assert.ok(
    steps.some(({ kind }) => kind === "run"),
    "a task page must have a console block",
  );
  return steps;
}
