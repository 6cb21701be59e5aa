// What snapshots are called. The names are those that the commands' --at, --from and --to take.
import type { ProfileFile } from "../analysis/profile-file.js";
import { formatSeconds } from "../analysis/sizes.js";
import type { Snapshot } from "../analysis/types.js";

const namesByFile = new WeakMap<ProfileFile, string[]>();

function nameAll({ snapshots }: ProfileFile): string[] {
  const counts = new Map<string | undefined, number>();
  const places = snapshots.map(({ label }) => {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    return counts.get(label);
  });
  return snapshots.map(({ label, number }, i) => {
    if (!label) return `snapshot ${number}`;
    return counts.get(label) === 1 ? label : `${label}:${places[i]}`;
  });
}

/** "opened", "cycle:3" or "snapshot 12". */
export function nameOf(file: ProfileFile, { number }: Snapshot): string {
  const names = namesByFile.get(file) ?? nameAll(file);
  namesByFile.set(file, names);
  return names[number - 1];
}

/** The name, and the time if that is known. */
export const describeMoment = (file: ProfileFile, snapshot: Snapshot) =>
  nameOf(file, snapshot) + (snapshot.timeMs > 0 ? ` (${formatSeconds(snapshot.timeMs)})` : "");
