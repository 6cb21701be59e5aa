import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import protobuf from "protobufjs";
import { CHURN, cyclesApp, LOSE, steady } from "../helpers/apps.js";
import { exported, once, record } from "../helpers/cli.js";

/** The packets of one run, as the command writes them and as the app does. */
const traces = once(async () => {
  const { root } = protobuf.parse(readFileSync(new URL("perfetto.proto", import.meta.url), "utf8"));
  return [
    await exported(await steady(), "a.pftrace"),
    await record(await cyclesApp(), ["steady", 10], "a.pftrace"),
  ].map((file) => root.lookupType("Trace").decode(readFileSync(file)).packet);
});

const partsOf = (packets, field) => packets.flatMap((packet) => packet[field] ?? []);
const find = (list, id) => list.find(({ iid }) => iid === id);

/** A dump's samples, each with its `frames` from the root, and their names as `stack`. */
const samplesOf = ({ strings, frames, callstacks, processDumps }) =>
  processDumps[0].samples.map((sample) => {
    const own = find(callstacks, sample.callstackId).frameIds.map((id) => find(frames, id));
    const names = own.map(({ functionNameId }) => find(strings, functionNameId).str);
    return Object.assign(sample, { frames: own, stack: names.join(";") });
  });

const LOST = [16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 160];

test("the Perfetto export has every snapshot", async () => {
  for (const [first, ...packets] of await traces()) {
    assert.deepEqual(
      [first.sequenceFlags, ...first.clockSnapshot.clocks.map((c) => c.clockId)],
      [1, 6, 4],
    );
    const lost = partsOf(packets, "profilePacket").map((dump, i) => {
      assert.deepEqual([dump.index, dump.processDumps[0].heapName], [i, "libc.malloc"]);
      const [churn, lose] = [CHURN, LOSE].map((end) =>
        samplesOf(dump).find(({ stack }) => stack.endsWith(end)),
      );
      assert.deepEqual(
        [churn.selfFreed, churn.freeCount],
        [5000 * lose.allocCount, 50 * lose.allocCount],
      );
      return lose.selfAllocated - lose.selfFreed;
    });
    assert.deepEqual(lost, LOST);
  }
});

test("its frames have their lines", async () => {
  for (const packets of await traces()) {
    const { path, addressSymbols } = packets.at(-1).moduleSymbols;
    const dump = partsOf(packets, "profilePacket").at(-1);
    const { frames } = samplesOf(dump).find(({ stack }) => stack.endsWith(LOSE));
    const lines = frames.slice(-3, -1).map(({ relPc }) => {
      const [line] = addressSymbols.find(({ address }) => address === relPc).lines;
      return `${line.functionName} ${line.sourceFileName.split("/").at(-1)}:${line.lineNumber}`;
    });
    assert.deepEqual([path, ...lines], ["/wasm", "one_cycle cycles.c:28", "lose cycles.c:15"]);
  }
});

test("its marks and counters have the times of the dumps", async () => {
  for (const packets of await traces()) {
    const timesOf = (list) => list.map(({ timestamp }) => String(timestamp));
    const eventsOn = (title, type, unit) => {
      const track = partsOf(packets, "trackDescriptor").find(({ name }) => name === title);
      const own = packets.filter(({ trackEvent }) => trackEvent?.trackUuid === track.uuid);
      assert.deepEqual(timesOf(own), timesOf(packets.filter(({ profilePacket }) => profilePacket)));
      assert.deepEqual([own[0].trackEvent.type, track.counter?.unit], [type, unit]);
      return partsOf(own, "trackEvent");
    };
    const [INSTANT, COUNTER, COUNT, BYTES] = [3, 4, 2, 3];
    const valuesOf = (title, unit) => eventsOn(title, COUNTER, unit).map((e) => e.counterValue);
    const labels = eventsOn("Marks", INSTANT).map(({ name }) => name);
    assert.deepEqual(labels.slice(0, 10), Array(10).fill("cycle"));
    // The first cycle also fills a cache of 100 blocks of 500 bytes.
    assert.deepEqual(
      valuesOf("Live bytes", BYTES),
      LOST.map((bytes) => bytes + 100 * 500),
    );
    assert.deepEqual(
      valuesOf("Live blocks", COUNT),
      LOST.map((bytes) => bytes / 16 + 100),
    );
    // The second cycle's churn holds one block of 100 before its leak.
    assert.equal(valuesOf("Highest bytes", BYTES)[1], 100 * 500 + 16 + 100);
    assert.equal(valuesOf("Total bytes", BYTES)[9], 100 * 500 + 10 * (16 + 5000));
    const [heap, memory] = ["Heap size", "Memory size"].map((title) => valuesOf(title, BYTES)[9]);
    assert.ok(heap > 100 * 500 && heap < memory && memory % 65536 === 0, `${heap} ${memory}`);
  }
});
