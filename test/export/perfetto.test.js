import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import protobuf from "protobufjs";
import { CHURN, cyclesApp, LOSE, steady } from "../helpers/apps.js";
import { exported, record } from "../helpers/cli.js";

test("the Perfetto export has every snapshot", async () => {
  const { root } = protobuf.parse(readFileSync(new URL("perfetto.proto", import.meta.url), "utf8"));
  for (const file of [
    await exported(await steady(), "a.pftrace"),
    await record(await cyclesApp(), ["steady", 10], "a.pftrace"),
  ]) {
    const [first, ...packets] = root.lookupType("Trace").decode(readFileSync(file)).packet;
    assert.deepEqual(
      [first.sequenceFlags, ...first.clockSnapshot.clocks.map((c) => c.clockId)],
      [1, 6, 4],
    );
    const lost = packets.map(
      ({ profilePacket: { index, strings, frames, callstacks, processDumps } }, i) => {
        const find = (list, id) => list.find(({ iid }) => iid === id);
        const stackOf = ({ callstackId }) =>
          find(callstacks, callstackId)
            .frameIds.map((id) => find(strings, find(frames, id).functionNameId).str)
            .join(";");
        assert.deepEqual([index, processDumps[0].heapName], [i, "libc.malloc"]);
        const [churn, lose] = [CHURN, LOSE].map((end) =>
          processDumps[0].samples.find((s) => stackOf(s).endsWith(end)),
        );
        assert.deepEqual(
          [churn.selfFreed, churn.freeCount],
          [5000 * lose.allocCount, 50 * lose.allocCount],
        );
        return lose.selfAllocated - lose.selfFreed;
      },
    );
    assert.deepEqual(lost, [16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 160]);
  }
});
