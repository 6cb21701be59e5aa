import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { CACHE, LOSE, steady } from "../helpers/apps.js";
import { exported } from "../helpers/cli.js";
import { pprofTop } from "../helpers/pprof.js";
import { Profile } from "../helpers/profile.js";

test("export writes what the real readers read", async () => {
  const file = await steady();
  const profile = new Profile(
    readFileSync(await exported(file, "a.speedscope.json", "--at", "cycle:2")),
  );
  assert.deepEqual(
    [...profile.stacks()],
    [
      [CACHE, 50_000],
      [LOSE, 32],
    ],
  );
  assert.equal((await pprofTop(await exported(file, "a.pb"))).get("lose").all, 160);
  const folded = await exported(file, "a.folded", "--metric", "total-blocks", "--focus", "churn");
  assert.match(readFileSync(folded, "utf8"), /^[^\n]*main;one_cycle;churn;malloc 500\n$/);
  assert.deepEqual(readFileSync(await exported(file, "copy.emheap")), readFileSync(file));
});
