// The page's state. It lives in the URL's fragment, so that a link leads back to the same picture. Anyone
// can edit a URL, so whoever reads a value falls back to a default for one that makes no sense.
import { useEffect, useState } from "preact/hooks";
import { EMHEAP_MEASURE_GREW, EMHEAP_MEASURE_NAMES } from "../../dist/definitions.js";
import { DEFAULT_METRIC } from "../analysis/metrics.js";

/** The values of `tree`. */
export const TREES = { byDominator: "dominator", byPath: "shortest path" };

const DEFAULTS = {
  view: "flame",
  /** Snapshots' numbers. `at` defaults to the last. Without `from`, one moment is selected. */
  at: "",
  from: "",
  metric: DEFAULT_METRIC,
  /** What a range's flame graph and treemap show. */
  measure: EMHEAP_MEASURE_NAMES[EMHEAP_MEASURE_GREW],
  filter: "",
  heap: "",
  thread: "",
  /** "folded" hides the frames of the allocator and of the standard library. */
  library: "folded",
  /** The title of the gauge that the timeline plots in place of live bytes. */
  series: "",
  direction: "top-down",
  group: "function",
  /** Which tree the Retainers view draws. */
  tree: TREES.byDominator,
  /** The names on the way from the root to the zoomed branch, as JSON. */
  zoom: "",
  /** A column of the Functions view, after "-" if the order is descending. */
  sort: "-self",
  /** The Source view shows `place`, which is "file:line", or else the largest line of `function`. */
  place: "",
  function: "",
  theme: "",
};

export type State = Record<keyof typeof DEFAULTS, string>;

/** A quiet change, as from typing, adds nothing to the browser's history. */
export type Change = (changes: Partial<State>, options?: { quietly: boolean }) => void;

function read(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.entries(DEFAULTS).map(([key, value]) => [key, given.get(key) ?? value]);
  return Object.fromEntries(entries);
}

export function useFragment(): [State, Change] {
  const [state, setState] = useState(read);
  useEffect(() => {
    const follow = () => setState(read());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  const change: Change = (changes, options) => {
    const next = { ...read(), ...changes };
    const own = Object.entries(next).filter(([key, value]) => value !== Reflect.get(DEFAULTS, key));
    history[options?.quietly ? "replaceState" : "pushState"](
      null,
      "",
      `#${new URLSearchParams(own)}`,
    );
    setState(next);
  };
  return [state, change];
}

/** The change that zooms to the branch at the end of these names. */
export const zoomedTo = (names: string[]) => ({
  zoom: names.length > 0 ? JSON.stringify(names) : "",
});

export function zoomOf({ zoom }: State): string[] {
  try {
    return [JSON.parse(zoom)].flat().map(String);
  } catch {
    return [];
  }
}
