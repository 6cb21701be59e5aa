// Polls for the recording of a running app, under `emheap run --live`. js/cli/live-report.js
// serves it.
import type { ProfileFile } from "../analysis/profile-file.js";
import { joinBytes } from "../bridge/bytes.js";
import type { Sources } from "./payload.ts";

const PAUSE_MS = 1000;

// Each update reads the whole recording again, so the pause is at least this many times as long as
// an update takes.
const PAUSE_FACTOR = 5;

/** "disconnected" means that the server went away before the page had the recording's end. */
export type Progress = "live" | "finished" | "disconnected";

interface News {
  progress: Progress;
  files?: ProfileFile[];
  sources?: Sources;
}

/** Calls `onNews` after each change, until the app has ended or the server has gone. */
export async function follow(
  open: (bytes: Uint8Array) => ProfileFile,
  onNews: (news: News) => void,
): Promise<void> {
  let bytes = new Uint8Array();
  let frameCount = 0;
  const openIfWhole = () => {
    try {
      return open(bytes);
    } catch {
      return undefined;
    }
  };
  /** Returns the pause before the next poll, or undefined after the last. */
  const poll = async (): Promise<number | undefined> => {
    const response = await fetch(`recording?from=${bytes.length}`);
    const isOver = response.headers.get("Emheap-Over") === "true";
    const more = new Uint8Array(await response.arrayBuffer());
    const start = performance.now();
    bytes = isOver ? more : joinBytes([bytes, more]);
    const file = more.length > 0 ? openIfWhole() : undefined;
    const news: News = { progress: isOver ? "finished" : "live", ...(file && { files: [file] }) };
    if (file && (isOver || file.frames.length > frameCount)) {
      const sources = await fetch("sources");
      if (sources.ok) [news.sources, frameCount] = [await sources.json(), file.frames.length];
    }
    if (file || isOver) onNews(news);
    return isOver ? undefined : Math.max(PAUSE_MS, PAUSE_FACTOR * (performance.now() - start));
  };
  try {
    for (let pause = await poll(); pause; pause = await poll())
      await new Promise((wake) => setTimeout(wake, pause));
  } catch {
    return onNews({ progress: "disconnected" });
  }
  // The server may be waiting for this, to exit.
  await fetch("done").catch(() => {});
}
