import assert from "node:assert/strict";
import { test } from "node:test";
import { Profile, parseJson } from "../../helpers/profile.js";
import { runNativeTest } from "../native.js";

test("exporters survive each failed write, allocate nothing, and keep any name as text", async () => {
  const exported = (format) => runNativeTest("export/exporters", [format], { encoding: "buffer" });
  const expected = [
    [["main", '"\\\n\x01;', "malloc"], 2 ** 40],
    [["main", "� �� ��� ��"], 500],
    [["main", `x${"€".repeat(100)}`], 400],
    [["main", "strdup"], 111],
  ];
  assert.deepEqual(
    [...new Profile(await exported("speedscope")).stacks()],
    expected.map(([stack, bytes]) => [stack.join(";"), bytes]),
  );
  assert.equal(
    String(await exported("collapsed")),
    expected
      .map(([stack, bytes]) => `${stack.join(";").replace("\n\x01;", "  :")} ${bytes}\n`)
      .join(""),
  );
  assert.deepEqual(
    parseJson(await exported("perfview")).Samples,
    expected.map(([stack, bytes]) => ({ Stack: stack.toReversed(), Metric: bytes })),
  );
  // Reading this one back takes Go: see test/export/pprof-names.test.js.
  await exported("pprof");
});
