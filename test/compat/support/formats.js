// Small readers of the export formats. Each gives the live stacks as {names, bytes}, leaf first.
import assert from "node:assert/strict";
import { gunzipSync } from "node:zlib";
import { ask } from "./emheap.js";
import { sum } from "./expect.js";
import { newFolder } from "./process.js";

export const EXTENSIONS = {
  speedscope: ".speedscope.json",
  perfview: ".PerfView.json",
  pprof: ".pb",
  collapsed: ".folded",
  perfetto: ".pftrace",
  heapsnapshot: ".heapsnapshot",
  recording: ".emheap",
};

/** Matches the name of a download. */
export const downloadName = (format) =>
  new RegExp(
    `^memory-profile-\\d{4}-\\d\\d-\\d\\dT\\d\\d-\\d\\d-\\d\\d-\\d{3}Z${EXTENSIONS[format]}$`,
  );

export const parseJson = (bytes) => JSON.parse(Buffer.from(bytes).toString());

function varintReader(bytes) {
  const reader = {
    at: 0,
    next() {
      for (let value = 0, scale = 1; ; scale *= 128) {
        const byte = bytes.readUInt8(reader.at++);
        value += (byte & 127) * scale;
        if (byte < 128) return value;
      }
    },
  };
  return reader;
}

/** A protobuf message. Its fields are asked for by number. */
class Message {
  fields = [];

  constructor(bytes) {
    for (const reader = varintReader(bytes); reader.at < bytes.length; ) {
      const tag = reader.next();
      if (tag % 8 === 0) {
        this.fields.push([tag >> 3, reader.next()]);
      } else {
        const size = { 1: 8, 5: 4 }[tag % 8] ?? reader.next();
        this.fields.push([tag >> 3, bytes.subarray(reader.at, reader.at + size)]);
        reader.at += size;
      }
    }
  }

  all = (field) => this.fields.filter(([number]) => number === field).map(([, value]) => value);
  messages = (field) => this.all(field).map((bytes) => new Message(bytes));
  number = (field) => this.all(field)[0] ?? 0;

  /** Packed or not. */
  numbers(field) {
    return this.all(field).flatMap((value) => {
      if (typeof value === "number") return value;
      const numbers = [];
      for (const reader = varintReader(value); reader.at < value.length; ) {
        numbers.push(reader.next());
      }
      return numbers;
    });
  }
}

/** Messages whose first field is an id. */
const byId = (messages) => new Map(messages.map((message) => [message.number(1), message]));

/** The field numbers are those of pprof's profile.proto. */
export function readPprof(bytes, type) {
  const profile = new Message(bytes[0] === 0x1f ? gunzipSync(bytes) : bytes);
  const strings = profile.all(6).map(String);
  const types = profile.messages(1).map((each) => strings[each.number(1)]);
  const wanted = type ?? strings[profile.number(14)];
  assert.ok(types.includes(wanted), `${wanted} is not among ${types}`);
  const [locations, functions] = [4, 5].map((field) => byId(profile.messages(field)));
  return profile.messages(2).map((sample) => {
    const lines = sample.numbers(1).flatMap((id) => locations.get(id).messages(4));
    const labels = sample.messages(3).map((label) => [1, 2].map((i) => strings[label.number(i)]));
    return {
      names: lines.map((line) => strings[functions.get(line.number(1)).number(2)]),
      lines: lines.map((line) => line.number(2)),
      labels: Object.fromEntries(labels),
      bytes: sample.numbers(2)[types.indexOf(wanted)],
    };
  });
}

/** The stacks of each of malloc's heap dumps. The field numbers are those of Perfetto's Trace. */
export function readPerfetto(bytes) {
  const packets = new Message(bytes).messages(1).flatMap((packet) => packet.messages(37));
  const inAll = (field) => packets.flatMap((packet) => packet.messages(field));
  const [strings, frames, callstacks] = [1, 2, 3].map((field) => byId(inAll(field)));
  const nameOf = (frame) => String(strings.get(frames.get(frame).number(2)).all(2)[0]);
  const dumps = inAll(5).filter((dump) => /malloc/.test(dump.all(11)[0]));
  return dumps.map((dump) =>
    dump.messages(2).map((sample) => ({
      names: callstacks.get(sample.number(1)).numbers(2).map(nameOf).reverse(),
      bytes: sample.number(2) - sample.number(3),
    })),
  );
}

/** `profile` is a place in the file's list of profiles. */
export function readSpeedscope(bytes, profile = 0) {
  const { shared, profiles } = parseJson(bytes);
  const { samples, weights } = profiles[profile];
  return samples.map((sample, i) => ({
    names: sample.map((frame) => shared.frames[frame].name).reverse(),
    bytes: weights[i],
  }));
}

function readCollapsed(bytes) {
  return [...bytes.toString().matchAll(/^(.*) (\d+)$/gm)].map(([, stack, value]) => ({
    names: stack.split(";").reverse(),
    bytes: Number(value),
  }));
}

/** A block of C's has no type, so its node has the name of the function that allocated it. */
function readHeapSnapshot(bytes) {
  const { snapshot, nodes, strings } = parseJson(bytes);
  const fields = snapshot.meta.node_fields;
  const field = (node, name) => nodes[node * fields.length + fields.indexOf(name)];
  return Array.from({ length: snapshot.node_count }, (_, node) => ({
    names: [strings[field(node, "name")]],
    bytes: field(node, "self_size"),
  }));
}

async function readRecording(bytes) {
  assert.equal(bytes.toString("latin1", 0, 8), "\x89EMHEAP\n");
  const { stacks } = await ask(["top", "a.emheap"], { cwd: newFolder({ "a.emheap": bytes }) });
  return stacks.map(({ frames, value }) => ({
    names: frames.map(({ name }) => name),
    bytes: value,
  }));
}

const READERS = {
  speedscope: readSpeedscope,
  perfview: (bytes) =>
    parseJson(bytes).Samples.map(({ Stack, Metric }) => ({ names: Stack, bytes: Metric })),
  pprof: readPprof,
  collapsed: readCollapsed,
  perfetto: (bytes) => readPerfetto(bytes).at(-1),
  heapsnapshot: readHeapSnapshot,
  recording: readRecording,
};

/** The bytes of the stacks that have a frame of this name. A script's place may follow the name. */
export function bytesThrough(stacks, name) {
  const matches = (frame) => frame === name || frame.startsWith(`${name} (`);
  return sum(stacks.filter(({ names }) => names.some(matches)).map(({ bytes }) => bytes));
}

/** Asserts the live bytes that an export gives each function in `expected`. */
export async function assertExport(format, bytes, expected) {
  const stacks = await READERS[format](Buffer.from(bytes));
  const actual = Object.keys(expected).map((name) => [name, bytesThrough(stacks, name)]);
  assert.deepEqual({ format, ...Object.fromEntries(actual) }, { format, ...expected });
}
