// The Source view: the lines around one frame, each with what it allocated, and a list of the largest lines.
import { useMemo } from "preact/hooks";
import { baseName } from "../analysis/describe.js";
import { Bar, Empty, Nothing, type ViewProps } from "./components.tsx";
import { keysOf, labelOf, placeOf } from "./frame-keys.ts";
import type { Selection } from "./selection.ts";

const PLACES_LISTED = 14;
const LINES_AROUND = 14;

/** The totals of each source line. Those that allocate the most themselves come first. */
function readLines(selection: Selection) {
  const keys = selection.keys("line");
  const lines = selection.totals(keys).flatMap(({ key, self, net }) => {
    const { frame } = keys.all[key];
    return frame.line ? { place: placeOf(frame), frame, self, net } : [];
  });
  return lines.sort(
    (a, b) => Math.abs(b.self) - Math.abs(a.self) || Math.abs(b.net) - Math.abs(a.net),
  );
}

/** The frame to show: the place asked for, or the largest line of the function asked for, or of all. */
function findFrame({ selection, state }: ViewProps, lines: ReturnType<typeof readLines>) {
  const { frames } = selection.file;
  if (state.place) return frames.find((frame) => placeOf(frame) === state.place);
  if (!state.function) return lines[0]?.frame;
  const { byFrame, byName } = keysOf([selection.file], "function", false);
  const own = frames.filter(
    (frame, id) => frame.line && byFrame[0][id] === byName.get(state.function),
  );
  const places = new Set(own.map(placeOf));
  const best = lines
    .filter(({ place }) => places.has(place))
    .sort((a, b) => Math.abs(b.net) - Math.abs(a.net))[0];
  return own.find((frame) => placeOf(frame) === best?.place) ?? own[0];
}

function Listing(props: ViewProps & { lines: ReturnType<typeof readLines> }) {
  const { selection, sources, lines } = props;
  const frame = findFrame(props, lines);
  if (!frame?.file || !frame.line)
    return (
      <Empty>This frame has no source line. Link with -g, or choose a line from the list.</Empty>
    );
  const { file, line } = frame;
  const text = sources
    ?.find(({ name }) => name === file)
    ?.lines.filter(([number]) => Math.abs(number - line) <= LINES_AROUND);
  const amounts = new Map(
    lines.filter((each) => each.frame.file === file).map((each) => [each.frame.line, each.net]),
  );
  const largest = Math.max(0, ...[...amounts.values()].map(Math.abs));
  return (
    <div>
      <h3 class="path">
        <code>{labelOf(frame.name)}</code> <small>{placeOf(frame)}</small>
      </h3>
      {text?.length ? (
        <table class="listing" aria-label="Source">
          <tbody>
            {text.map(([number, code]) => {
              const amount = amounts.get(number);
              return (
                <tr key={number} aria-current={number === line}>
                  <td>
                    {amount ? selection.formatChange(amount) : ""}
                    {amount ? (
                      <Bar part={amount} whole={largest} tone={amount < 0 ? "shrank" : "grew"} />
                    ) : (
                      ""
                    )}
                  </td>
                  <th scope="row">{number}</th>
                  <td>
                    <code>{code}</code>
                  </td>
                </tr>
              );
            })}
          </tbody>
        </table>
      ) : (
        <Empty>
          {sources
            ? `${baseName(file)} is missing: it was not found when the report was made. Name its folder with --source-root.`
            : "This report was made with --no-sources."}
        </Empty>
      )}
    </div>
  );
}

export function Source(props: ViewProps) {
  const { selection, change } = props;
  const lines = useMemo(() => readLines(selection), [selection]);
  if (!selection.file.frames.some(({ line }) => line))
    return <Empty>This profile has no source lines. Link with -g to get them.</Empty>;
  const listed = lines
    .filter(({ net }) => net !== 0)
    .sort((a, b) => Math.abs(b.net) - Math.abs(a.net))
    .slice(0, PLACES_LISTED);
  return (
    <div class="columns">
      <Listing {...props} lines={lines} />
      <aside>
        <h3>
          Largest lines <small>with what they call</small>
        </h3>
        {listed.length === 0 && <Nothing selection={selection} />}
        <ol class="places">
          {listed.map(({ place, frame, net }) => (
            <li key={place}>
              <button
                type="button"
                class="link"
                title={`${frame.name}\n${place}`}
                onClick={() => change({ place, function: "" })}
              >
                <code>{baseName(place)}</code>
              </button>
              <b>{selection.formatChange(net)}</b>
            </li>
          ))}
        </ol>
      </aside>
    </div>
  );
}
