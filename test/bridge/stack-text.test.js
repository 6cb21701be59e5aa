import assert from "node:assert/strict";
import { test } from "node:test";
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
  assert.deepEqual(read("<?>.wasm-function[1]@[wasm code]"), ["", 1, 0]);
  assert.deepEqual(read("<?>.wasm-function[push]@[wasm code]"), ["push", -1, 0]);
  assert.deepEqual(read("forEach@[native code]"), ["forEach", "", 0]);
  assert.deepEqual(read("global code@https://x/a.js:3:9"), ["global code", "https://x/a.js", 3]);
  assert.equal(
    parseStackText("f@http://x/a.js:1:2\nsetTimeout handler*g@http://x/a.js:3:4").length,
    1,
  );
});
