import { readFileSync } from "node:fs";
import { Factory } from "wa-sqlite";
import create from "wa-sqlite/dist/wa-sqlite-async.mjs";

const path = new URL(import.meta.resolve("wa-sqlite/dist/wa-sqlite-async.wasm"));
const sqlite = Factory(await create({ wasmBinary: readFileSync(path) }));
const db = await sqlite.open_v2(":memory:");

export default async function act(isMended) {
  await sqlite.exec(db, "select hex(randomblob(5000))");
  const text = sqlite.str_new(db, "select 1"); // leak
  if (isMended) sqlite.str_finish(text);
}
