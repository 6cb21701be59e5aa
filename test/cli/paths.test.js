import assert from "node:assert/strict";
import { posix, win32 } from "node:path";
import { test } from "node:test";
import { isBeneath } from "../../js/cli/paths.js";

test("a path is beneath a folder by each system's conventions", () => {
  for (const [conventions, folder, path, expected] of [
    [posix, "/web", "/web/a/index.html", true],
    [posix, "/web", "/web/..a/index.html", true],
    [posix, "/web", "/website/index.html", false],
    [win32, "C:\\My Web", "c:/my web/a/index.html", true],
    [win32, "C:\\web", "C:\\index.html", false],
    [win32, "C:\\web", "D:\\web\\index.html", false],
    [win32, "C:\\web", "\\\\host\\web\\index.html", false],
  ]) {
    assert.equal(isBeneath(folder, path, conventions), expected, path);
  }
});
