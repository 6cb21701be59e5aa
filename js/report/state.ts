// The page's state. It lives in the URL's fragment, so that a link leads back to the same picture. Anyone
// can edit a URL, so whoever reads a value falls back to a default for one that makes no sense.
import { useState } from "preact/hooks";
import { EMHEAP_MEASURE_GREW, EMHEAP_MEASURE_NAMES } from "../../dist/definitions.js";
import { DEFAULT_METRIC } from "../analysis/metrics.js";
import { useWindowEvent } from "./window-event.ts";

/** The values of `tree`. */
export const TREES = { byDominator: "dominator", byPath: "shortest path" };

const DEFAULTS = {
  /** The id in kept-files.ts of the files that the user opened. "" is the report's own. */
  files: "",
  /** Not "" if the user has turned two files' order round. */
  swapped: "",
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
  /** "folded" hides the frames of the allocator and of libraries. */
  library: "folded",
  /** The title of the gauge that the timeline plots in place of live bytes. */
  series: "",
  /** The snapshots at the ends of the zoomed timeline, as "3-12". */
  span: "",
  direction: "top-down",
  group: "function",
  /** Which tree the Retainers view draws. */
  tree: TREES.byDominator,
  /** The steps from the root to the zoomed branch, as JSON. */
  zoom: "",
  /** A column of the Functions view, after "-" if the order is descending. "" is largest first. */
  sort: "",
  /** The Source view shows `place`, which is "file:line", or else the largest line of `function`. */
  place: "",
  function: "",
  theme: "",
};

export type State = Record<keyof typeof DEFAULTS, string>;

/** Clears what has a meaning only for the files that were open. */
export const FOR_OTHER_FILES = Object.fromEntries(
  ["files", "swapped", "at", "from", "span", "zoom", "place", "function"].map((key) => [key, ""]),
);

interface ChangeOptions {
  /** Adds nothing to the browser's history, as suits typing. */
  quietly?: boolean;
  /** The change opens something in the explorer, and the focus is to go there. */
  opens?: boolean;
}

export type Change = (changes: Partial<State>, options?: ChangeOptions) => void;

/** A new one stands for each time that something is opened, or that the history returns to it. */
export interface Arrival {
  /** What had the focus when the user left this state. */
  leftFrom?: Element | null;
}

/** The keys that say what is open in the explorer. */
const OPENED = ["view", "zoom", "place", "function"] as const;

const opensOther = (a: State, b: State) => OPENED.some((key) => a[key] !== b[key]);

/** By fragment. */
const leftFrom = new Map<string, Element | null>();

function read(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.entries(DEFAULTS).map(([key, value]) => [key, given.get(key) ?? value]);
  return Object.fromEntries(entries);
}

function write(state: State, { quietly }: ChangeOptions) {
  const own = Object.entries(state).filter(([key, value]) => value !== Reflect.get(DEFAULTS, key));
  const fragment = String(new URLSearchParams(own));
  const isNew = !quietly && fragment !== location.hash.slice(1);
  if (isNew) leftFrom.set(location.hash, document.activeElement);
  history[isNew ? "pushState" : "replaceState"](null, "", `#${fragment}`);
}

export function useFragment(): [State, Change, Arrival | undefined] {
  const [state, setState] = useState(read);
  const [arrival, setArrival] = useState<Arrival | undefined>(
    opensOther(state, DEFAULTS) ? {} : undefined,
  );
  useWindowEvent("hashchange", () => {
    const next = read();
    if (opensOther(state, next)) setArrival({ leftFrom: leftFrom.get(location.hash) });
    setState(next);
  });
  const change: Change = (changes, options = {}) => {
    const next = { ...read(), ...changes };
    write(next, options);
    setState(next);
    if (options.opens) setArrival({});
  };
  return [state, change, arrival];
}

/** Zooms to the branch at the end of these steps. */
export const zoomTo = (change: Change, steps: string[]) =>
  change({ zoom: steps.length > 0 ? JSON.stringify(steps) : "" }, { opens: true });

export function zoomOf({ zoom }: State): string[] {
  try {
    return [JSON.parse(zoom)].flat().map(String);
  } catch {
    return [];
  }
}
