// Waits for something that another process does, such as a browser or a server.
import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 15;

/** Repeats `check` until it no longer throws, and returns its result. */
export async function eventually(check, timeoutMs = 60_000) {
  for (const since = Date.now(); ; await sleep(POLL_MS)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() - since > timeoutMs) throw error;
    }
  }
}
