// Groups frames by function, by file or by line. Each group has a number, its key, and the analyzer
// adds up stacks by those keys (src/analyze/paths.h). Also the short names that frames are shown under.
import { describeFrame, printedPath, shortName } from "../analysis/describe.js";
import { isLibrary } from "../analysis/library.js";
import type { ProfileFile } from "../analysis/profile-file.js";
import type { Frame } from "../analysis/types.js";

export type Grouping = "function" | "file" | "line";

export interface Key {
  name: string;
  /** The first frame that has the key. */
  frame: Frame;
}

export interface Keys {
  /** By key. Key 0 stands for all stacks. */
  all: Key[];
  /** For each file, the key of each frame id; 0 for a frame that is left out. */
  byFrame: number[][];
  byName: Map<string, number>;
}

const FOLDED_KINDS: Frame["kind"][] = ["allocator", "heap"];
/** Stands for a stack whose every frame is left out. */
const NOTHING_LEFT: Frame = { name: "(library code alone)", kind: "marker" };

/** Whether "Fold libraries" hides the frame. */
export const isFolded = (frame: Frame) => FOLDED_KINDS.includes(frame.kind) || isLibrary(frame);
/** "file:line", or "" for a frame without a line. */
export const placeOf = ({ file, line }: Frame) => (file && line ? `${file}:${line}` : "");
export const labelOf = (name: string) => shortName(name, 70);

export function nameIn(frame: Frame, grouping: Grouping): string {
  if (grouping === "line") return placeOf(frame);
  if (frame.kind === "thread" || frame.kind === "marker") return frame.name;
  if (grouping === "file") return frame.file ?? "(no source file)";
  return frame.kind === "script" ? `${frame.name} (${printedPath(frame)})` : frame.name;
}

export function keysOf(files: ProfileFile[], grouping: Grouping, foldsLibraries: boolean): Keys {
  const all: Key[] = [{ name: "all", frame: { name: "all", kind: "marker" } }];
  const byName = new Map<string, number>();
  const keyFor = (name: string, frame: Frame) => {
    if (!byName.has(name)) byName.set(name, all.push({ name, frame }) - 1);
    return byName.get(name) ?? 0;
  };
  const byFrame = files.map(({ frames }) =>
    frames.map((frame, id) => {
      if (id === 0) return keyFor(NOTHING_LEFT.name, NOTHING_LEFT);
      const name = foldsLibraries && isFolded(frame) ? "" : nameIn(frame, grouping);
      return name ? keyFor(name, frame) : 0;
    }),
  );
  return { all, byFrame, byName };
}

/** A stack's allocation site: its innermost frame that is the app's own. */
export const siteOf = (frames: Frame[]): Frame | undefined =>
  frames.find((frame) => !isFolded(frame)) ?? frames[0];

export const describeBriefly = (frame: Frame) =>
  describeFrame({ ...frame, name: labelOf(frame.name) }, false);
