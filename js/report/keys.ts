// Sorts frames into what a view counts as one thing: a function, a file or a line.
import { describeFrame, shortName } from "../analysis/describe.js";
import type { ProfileFile } from "../analysis/profile-file.js";
import type { Frame } from "../analysis/types.js";

export type Grouping = "function" | "file" | "line";

export interface Key {
  name: string;
  frame: Frame;
}

export interface Keys {
  /** Key 0 stands for everything. */
  all: Key[];
  /** For each file, by frame. */
  byFrame: number[][];
  byName: Map<string, number>;
}

const FOLDED_KINDS = ["allocator", "library", "heap"];
const NOTHING_LEFT: Frame = { name: "(library code alone)", kind: "marker" };

export const isFolded = ({ kind }: Frame) => FOLDED_KINDS.includes(kind);
export const placeOf = ({ file, line }: Frame) => (file && line ? `${file}:${line}` : "");
export const baseName = (path: string) => path.replace(/^.*[\\/]/, "");
export const labelOf = (name: string) => shortName(name, 70);

function nameIn(frame: Frame, grouping: Grouping): string {
  if (grouping === "line") return placeOf(frame);
  if (["thread", "marker"].includes(frame.kind)) return frame.name;
  if (grouping === "file") return frame.file ?? "(no source file)";
  return frame.kind === "script" ? `${frame.name} (${baseName(frame.file ?? "")})` : frame.name;
}

export function keysOf(files: ProfileFile[], grouping: Grouping, folds: boolean): Keys {
  const all: Key[] = [{ name: "all", frame: { name: "all", kind: "marker" } }];
  const byName = new Map<string, number>();
  const keyFor = (name: string, frame: Frame) => {
    if (!byName.has(name)) byName.set(name, all.push({ name, frame }) - 1);
    return byName.get(name) ?? 0;
  };
  const byFrame = files.map(({ frames }) =>
    frames.map((frame, id) => {
      if (id === 0) return keyFor(NOTHING_LEFT.name, NOTHING_LEFT);
      const name = folds && isFolded(frame) ? "" : nameIn(frame, grouping);
      return name ? keyFor(name, frame) : 0;
    }),
  );
  return { all, byFrame, byName };
}

/** The frame that the user would look at first. */
export const siteOf = (frames: Frame[]): Frame | undefined =>
  frames.find((frame) => !isFolded(frame)) ?? frames[0];

export const describeBriefly = (frame: Frame) =>
  describeFrame({ ...frame, name: labelOf(frame.name) }, false);
