// Which heap graph, and which of its blocks, the Retainers view shows for a selection.
import type { Snapshot } from "../analysis/types.js";
import { nameOf } from "./moments.ts";
import type { Selection } from "./selection.ts";

export interface Graph {
  snapshot: Snapshot;
  /** The numbers of two marks, if only the blocks that were born between them are shown. 0 is the start. */
  births?: { bornAfter: number; bornUpTo: number };
  /** Says what is shown, where that is not simply the selected moment. */
  note?: string;
}

/** The first graph from the selection's end on, or else the last. Undefined if there is none. */
export function chooseGraph({ files, file, at, from, filter }: Selection): Graph | undefined {
  const graphs = file.snapshots.filter(({ hasGraph }) => hasGraph);
  const snapshot = graphs.find(({ number }) => number >= at.number) ?? graphs.at(-1);
  if (!snapshot) return undefined;
  const name = (each?: Snapshot) => (each ? nameOf(file, each) : "the start");
  if (filter.heap) return { snapshot, note: "A heap graph has malloc's blocks alone." };
  if (!from)
    return {
      snapshot,
      note: snapshot === at ? "" : `The nearest heap graph is that of ${name(snapshot)}.`,
    };
  const whole = (why: string) => ({
    snapshot,
    note: `These are all the blocks at ${name(snapshot)}, because ${why}.`,
  });
  if (files.length > 1) return whole(`those of ${file.name} cannot be matched with another file's`);
  if (snapshot.number <= from.number) return whole("no heap graph was taken after the range began");

  // Ages are known only from mark to mark, so the range is widened to the marks around it.
  const marks = file.snapshots.slice(0, snapshot.number).filter(({ label }) => label !== undefined);
  const after = marks.findLast(({ number }) => number <= from.number);
  const upTo = marks.find(({ number }) => number >= at.number) ?? snapshot;
  const births = { bornAfter: after?.number ?? 0, bornUpTo: upTo.number };
  try {
    file.ask({ ask: "survivors", view: file.view(0, {}), aliveAt: snapshot.number, limit: 0 });
  } catch {
    return whole("the table budget ran out, so their ages are not known");
  }
  const nearest = after === from && upTo === at ? "" : ", the marks nearest the range,";
  return {
    snapshot,
    births,
    note: `The blocks that were allocated between ${name(after)} and ${name(upTo)}${nearest} and are still live at ${name(snapshot)}.`,
  };
}
