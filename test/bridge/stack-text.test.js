import assert from "node:assert/strict";
import { test } from "node:test";
import { pathOfUrl } from "../../js/bridge/scripts.js";
import { parseStackText } from "../../js/bridge/stack-text.js";

test("each JS engine's stack text is read, Safari's too", () => {
  const read = (line) => {
    const [{ isWasm, name, file, line: number, offset, index }] = parseStackText(line);
    return isWasm ? [name, index, offset] : [name, file, number];
  };
  const name = "app.wasm.ns::V<int>::push(int, char const*)";
  const url = "http://a b/c@2 (1).wasm";
  assert.deepEqual(read(`    at ${name} (${url}:wasm-function[8]:0x2f6)`), [name, 8, 0x2f6]);
  assert.deepEqual(read(`    at ${url}:wasm-function[8]:0x2f6`), ["", 8, 0x2f6]);
  assert.deepEqual(read(`${name}@${url}:wasm-function[8]:0x2f6`), [name, 8, 0x2f6]);
  assert.deepEqual(read("push@<?>:wasm-function[1]"), ["push", 1, 0]);
  assert.deepEqual(read("push@My app.wasm:wasm-function[1]"), ["push", 1, 0]);
  assert.deepEqual(read("1@<?>:wasm-function[1]"), ["", 1, 0]);
  assert.deepEqual(read("<?>.wasm-function[1]@[wasm code]"), ["", 1, 0]);
  assert.deepEqual(read("<?>.wasm-function[push]@[wasm code]"), ["push", -1, 0]);
  assert.deepEqual(read("forEach@[native code]"), ["forEach", "", 0]);
  assert.deepEqual(read("global code@https://x/a.js:3:9"), ["global code", "https://x/a.js", 3]);
  assert.equal(
    parseStackText("f@http://x/a.js:1:2\nsetTimeout handler*g@http://x/a.js:3:4").length,
    1,
  );
});

test("the functions that await are read from each engine's text", () => {
  for (const text of [
    "    at f (http://x/a.js:1:2)\n    at async g (http://x/a.js:3:4)\n    at async http://x/a.js:5:6",
    "f@http://x/a.js:1:2\nasync*g@http://x/a.js:3:4\nasync*@http://x/a.js:5:6\ntimer*h@http://x/a.js:7:8",
    "f@http://x/a.js:1:2\nasync g@http://x/a.js:3:4\nasync @http://x/a.js:5:6",
  ]) {
    assert.deepEqual(
      parseStackText(text).map(({ name, file, line, isAsync }) => [name, file, line, isAsync]),
      [
        ["f", "http://x/a.js", 1, false],
        ["g", "http://x/a.js", 3, true],
        ["", "http://x/a.js", 5, true],
      ],
    );
  }
});

test("a script's path is read by each system's conventions", () => {
  for (const path of [
    "C:\\Program Files (x86)\\a.js",
    "c:\\a.js",
    "\\\\host\\share\\a.js",
    "/a b/a.js",
  ]) {
    const [{ name, file, line }] = parseStackText(`    at f (${path}:3:9)`);
    assert.deepEqual([name, file, line], ["f", path, 3]);
  }
  assert.equal(pathOfUrl("file:///C:/My%20App/a.mjs?v=1"), "C:/My App/a.mjs");
  assert.equal(pathOfUrl("file://host/share/a.mjs"), "//host/share/a.mjs");
  assert.equal(pathOfUrl("file:///Users/me/My%20App/a.mjs"), "/Users/me/My App/a.mjs");
});
