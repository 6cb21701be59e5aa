// The view, which lives in the URL's fragment so that a link leads back to it.
import { useEffect, useState } from "preact/hooks";

const DEFAULTS = {
  view: "flame",
  /** Snapshots' numbers. No `at` is the last, and no `from` is a moment and not a range. */
  at: "",
  from: "",
  metric: "live-bytes",
  measure: "grew",
  filter: "",
  heap: "",
  thread: "",
  library: "folded",
  series: "",
  direction: "top-down",
  group: "function",
  tree: "dominator",
  /** JSON for the names from the root. */
  zoom: "",
  sort: "-self",
  /** The source view shows a place, or else a function's largest line. */
  place: "",
  function: "",
  theme: "",
};

export type State = typeof DEFAULTS;
export type Change = (changes: Partial<State>, options?: { quietly: boolean }) => void;

function read(): State {
  const given = new URLSearchParams(location.hash.slice(1));
  const entries = Object.entries(DEFAULTS).map(([key, value]) => [key, given.get(key) ?? value]);
  return Object.fromEntries(entries);
}

/** A quiet change, as from typing, adds nothing to the browser's history. */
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

export function zoomOf({ zoom }: State): string[] {
  try {
    return [JSON.parse(zoom)].flat().map(String);
  } catch {
    return [];
  }
}
