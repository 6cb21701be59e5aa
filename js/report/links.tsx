// The ways from one part of the page to another: to a view, to a function's source, and to a line.
import { GROWTH_WITHOUT_STACK } from "../analysis/memory-breakdown.js";
import type { Frame } from "../analysis/types.js";
import type { ViewProps } from "./components.tsx";
import { describeBriefly, isFolded, nameIn, placeOf, siteOf } from "./frame-keys.ts";
import type { Change, State } from "./state.ts";

export const showView = (change: Change, view: string) =>
  change({ view, zoom: "" }, { opens: true });

export const showFunction = (change: Change, name: string) =>
  change({ view: "source", zoom: "", function: name, place: "" }, { opens: true });

interface LinkProps extends ViewProps {
  frame: Frame;
  /** The stack that the frame is in. */
  frames: Frame[];
  /** The moment and metric that the link's figure is of, if those may not be the selected ones. */
  context?: Partial<State>;
}

/**
 * Shows a frame's line or, if it has none, its stacks in the flame graph. Any choice that would hide
 * the frame's stack is cleared.
 */
function showFrame({ selection, state, change, frame, frames, context }: LinkProps) {
  const place = placeOf(frame);
  const reveal = {
    filter: selection.isInFocus(frame) ? state.filter : "",
    heap: frames.find(({ kind }) => kind === "heap")?.name ?? "",
    thread: "",
    zoom: "",
    ...(isFolded(frame) && { library: "shown" }),
    ...context,
  };
  const target = place
    ? { view: "source", place, function: "" }
    : { view: "flame", measure: "grew", filter: frame.name, direction: "top-down" };
  change({ ...reveal, ...target }, { opens: true });
}

export const FrameLink = (props: LinkProps) => (
  <button
    type="button"
    class="link"
    title={nameIn(props.frame, "function")}
    onClick={() => showFrame(props)}
  >
    <code>{describeBriefly(props.frame)}</code>
  </button>
);

export interface ListedStack {
  note: string;
  /** Stands before the callers. */
  remark?: string;
  /** Leaf first. */
  frames: Frame[];
  /** The one to look at. By default it is the stack's allocation site. */
  frame?: Frame;
}

/** A line for each stack: its note, a link to its frame, and that frame's callers. */
export function StackList({
  stacks,
  ...props
}: Omit<LinkProps, "frame" | "frames"> & { stacks: ListedStack[] }) {
  return (
    <ol class="stacks">
      {stacks.map(({ note, remark, frames, frame = siteOf(frames) }, i) => {
        const callers = frames
          .slice(frames.indexOf(frame as Frame) + 1 || frames.length)
          .filter((caller) => !isFolded(caller))
          .slice(0, 40)
          .map(describeBriefly);
        return (
          <li key={i}>
            <b>{note}</b>
            {frame ? (
              <FrameLink {...props} frame={frame} frames={frames} />
            ) : (
              <span>{GROWTH_WITHOUT_STACK}</span>
            )}
            <small title={callers.join("\n")}>
              {remark && <b>{remark}</b>}
              {callers.slice(0, 8).map((caller) => ` ← ${caller}`)}
            </small>
          </li>
        );
      })}
    </ol>
  );
}
