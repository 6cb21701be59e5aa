// Polls for the recording of a running app, under `emheap run --live`. js/cli/live-report.js
// serves it.
import type { ProfileFile } from "../analysis/profile-file.js";
import { joinBytes } from "../bridge/bytes.js";
import type { Sources } from "./payload.ts";

const PAUSE_MS = 1000;

// Each update reads the whole recording again, so the pause is at least this many times as long as
// an update takes.
const PAUSE_FACTOR = 5;

export interface Follower {
  open(bytes: Uint8Array): ProfileFile;
  onUpdate(file: ProfileFile, sources: Sources | null): void;
}

/** Resolves when the app has ended, or the server has gone. */
export async function follow({ open, onUpdate }: Follower): Promise<void> {
  let bytes = new Uint8Array();
  let [frameCount, sources] = [0, null as Sources | null];
  for (let isOver = false; !isOver; ) {
    const response = await fetch(`recording?from=${bytes.length}`).catch(() => undefined);
    if (!response) return;
    isOver = response.headers.get("Emheap-Over") === "true";
    const more = new Uint8Array(await response.arrayBuffer());
    const start = performance.now();
    bytes = isOver ? more : joinBytes([bytes, more]);
    try {
      const file = more.length > 0 ? open(bytes) : undefined;
      if (file && (isOver || file.frames.length > frameCount))
        sources = await (await fetch("sources")).json();
      frameCount = file?.frames.length ?? frameCount;
      if (file) onUpdate(file, sources);
    } catch {
      // The recording's first snapshot is not whole yet.
    }
    await new Promise((wake) =>
      setTimeout(wake, isOver ? 0 : Math.max(PAUSE_MS, PAUSE_FACTOR * (performance.now() - start))),
    );
  }
}
