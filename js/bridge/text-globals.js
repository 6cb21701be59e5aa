// Jest's jsdom environment hides these two of Node's globals. The bridge and the analysis need them.
import { TextDecoder, TextEncoder } from "node:util";

for (const [name, value] of Object.entries({ TextDecoder, TextEncoder })) {
  if (!(name in globalThis)) Reflect.set(globalThis, name, value);
}
