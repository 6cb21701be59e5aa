// Checks that every relative link in the Markdown leads to a file, and to a heading if it names one.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { anchorsOf, linksOf, ROOT } from "./markdown.js";

/** The links of `markdown` that lead nowhere, when it is the page at `path` in the checkout. */
function brokenLinks(path, markdown) {
  return linksOf(markdown).filter((link) => {
    const target = new URL(link, pathToFileURL(join(ROOT, path)));
    if (target.protocol !== "file:") return false;
    if (!existsSync(target)) return true;
    const anchor = decodeURIComponent(target.hash.slice(1));
    return anchor !== "" && !anchorsOf(readFileSync(target, "utf8")).includes(anchor);
  });
}

test("every relative link and anchor resolves", () => {
  const pages = [".", "docs", "examples"]
    .flatMap((folder) => readdirSync(join(ROOT, folder)).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".md"));
  assert.ok(pages.includes("README.md") && pages.includes("docs/reference.md"));
  const broken = pages.flatMap((path) =>
    brokenLinks(path, readFileSync(join(ROOT, path), "utf8")).map((link) => `${path}: ${link}`),
  );
  assert.deepEqual(broken, []);
});

test("a missing file, image or heading is found, in a table or a list too", () => {
  const markdown = [
    "[good](reference.md#c-and-c), [good](../LICENSE), [good](#metrics) and `[code](absent.md)`",
    "[file](absent.md) ![image](absent.png)",
    "| Head |\n|---|\n| [heading](limits.md#absent) |",
    "- [own heading](#absent)",
  ].join("\n\n");
  assert.deepEqual(brokenLinks("docs/reference.md", markdown), [
    "absent.md",
    "absent.png",
    "limits.md#absent",
    "#absent",
  ]);
});
