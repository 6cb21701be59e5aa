// A local server that keeps what is posted to it, and refuses a pprof profile by the rules that
// Pyroscope's and Parca's ingest code has, with their default limits.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import protobuf from "protobufjs";
import { newFolder } from "./build.js";

const Profile = protobuf
  .parse(`syntax = "proto3";
  message Profile {
    repeated ValueType sample_type = 1; repeated Sample sample = 2; repeated Mapping mapping = 3;
    repeated Location location = 4; repeated Function function = 5; repeated bytes string_table = 6;
    int64 time_nanos = 9; int64 duration_nanos = 10; ValueType period_type = 11; int64 period = 12;
  }
  message ValueType { int64 type = 1; int64 unit = 2; }
  message Sample { repeated uint64 location_id = 1; repeated int64 value = 2; repeated Label label = 3; }
  message Label { int64 key = 1; int64 str = 2; }
  message Mapping { uint64 id = 1; int64 filename = 5; int64 build_id = 6; }
  message Location { uint64 id = 1; uint64 mapping_id = 2; repeated Line line = 4; }
  message Line { uint64 function_id = 1; int64 line = 2; }
  message Function { uint64 id = 1; int64 name = 2; int64 filename = 4; }`)
  .root.lookupType("Profile");

const MINUTE = 60_000;

/** Throws if either server would refuse or misread the profile. Otherwise returns what they see. */
export function ingest(body) {
  const bytes = body[0] === 0x1f ? gunzipSync(body) : body;
  const profile = Profile.toObject(Profile.decode(bytes), { longs: Number, defaults: true });
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  const strings = profile.stringTable.map((each) => utf8.decode(each));
  const at = (list, index) => list[index] ?? assert.fail(`index ${index} is out of range`);
  const text = (index) => at(strings, index);
  assert.equal(text(0), "");

  // Parca's ValidatePprofProfile. It takes a profile with a duration for one of rates.
  for (const list of [profile.mapping, profile.function, profile.location])
    for (const [i, { id }] of list.entries()) assert.equal(id, i + 1, "id is not sequential");
  for (const { mappingId } of profile.location) at(profile.mapping, mappingId - 1);
  assert.equal(profile.durationNanos, 0);

  // Pyroscope's ValidateProfile and ValidateLabels, and the type that its queries ask for.
  assert.ok(bytes.length <= 4 * 2 ** 20 && profile.sample.length <= 16_000, "over the limits");
  const age = Date.now() - profile.timeNanos / 1e6;
  assert.ok(age < 60 * MINUTE && age > -10 * MINUTE, "not in the ingestion window");
  assert.deepEqual([profile.periodType?.type, profile.periodType?.unit].map(text), [
    "space",
    "bytes",
  ]);
  const types = profile.sampleType.map(({ type }) => text(type));
  assert.match(types[0], /alloc_|inuse_/);
  assert.doesNotMatch(types.join(), /[-:]/);

  const samples = profile.sample.map(({ locationId, value, label }) => {
    assert.equal(value.length, types.length);
    const labels = Object.fromEntries(label.map(({ key, str }) => [text(key), text(str)]));
    // The server adds four labels of its own to a series, which may have 30.
    assert.ok(Object.keys(labels).length === label.length && label.length <= 26, "bad labels");
    for (const name of Object.keys(labels)) assert.match(name, /^[A-Za-z_][\w.]*$/);
    const lines = locationId.flatMap((id) => at(profile.location, id - 1).line);
    const names = lines.map(({ functionId }) => text(at(profile.function, functionId - 1).name));
    return { names, labels, ...Object.fromEntries(types.map((type, i) => [type, value[i]])) };
  });
  return { samples, period: profile.period, buildId: text(profile.mapping[0].buildId) };
}

/**
 * Listens for the length of a test. Each profile that it accepts goes to `profiles`, and to a file
 * in `folder`. `refusals` has the reasons for the others. A post to /busy gets status 503.
 */
export async function startProfileServer(t) {
  const state = { profiles: [], refusals: [], folder: newFolder() };
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    const { pathname, searchParams } = new URL(request.url, "http://localhost");
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Access-Control-Allow-Headers", "*");
    response.setHeader("Connection", "close");
    if (!body || request.method === "OPTIONS") return response.end();
    if (pathname === "/busy") return response.writeHead(503).end();
    try {
      assert.deepEqual([pathname, searchParams.get("format")], ["/ingest", "pprof"]);
      assert.match(searchParams.get("name"), /^[\w.-]+(\{.*\})?$/);
      state.profiles.push(ingest(body));
      writeFileSync(`${state.folder}/${state.profiles.length}.pb`, body);
    } catch (error) {
      state.refusals.push(error.message);
      response.statusCode = 422;
    }
    response.end();
  });
  t.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { ...state, origin, url: `${origin}/ingest?name=app&format=pprof` };
}
