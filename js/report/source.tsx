// The Source view: the lines around one frame, each with what it allocated, and a list of the largest lines.
import { useMemo } from "preact/hooks";
import { baseName, printedPath } from "../analysis/describe.js";
import type { ProfileFile } from "../analysis/profile-file.js";
import { Bar, Empty, Nothing, type ViewProps } from "./components.tsx";
import { keysOf, labelOf, placeOf } from "./frame-keys.ts";
import type { Sources } from "./payload.ts";
import type { Selection } from "./selection.ts";

const PLACES_LISTED = 14;
const LINES_AROUND = 14;

/** The totals of each source line. Those that allocate the most themselves come first. */
function readLines(selection: Selection) {
  const keys = selection.keys("line");
  const lines = selection.totals(keys).flatMap((totals) => {
    const { frame } = keys.all[totals.key];
    return frame.line
      ? { ...totals, place: placeOf(frame), frame, size: Math.max(totals.grew, totals.shrank) }
      : [];
  });
  return lines.sort((a, b) => b.self - a.self || b.grew - a.grew || b.size - a.size);
}

type Line = ReturnType<typeof readLines>[number];

/** What a line holds. In a range, what grew and what shrank stand side by side, and do not cancel. */
function describeAmount(selection: Selection, { grew, shrank }: Line): string {
  return [grew, -shrank]
    .filter(Boolean)
    .map((amount) => selection.formatChange(amount))
    .join(" ");
}

/** Why a function, or every wasm function, has no source line. */
function whyNoLine(file: ProfileFile): string {
  if (file.settings.convertedFrom)
    return `${file.name} is a speedscope or PerfView file, as from the hotkey, and those keep no line for each wasm call, even of a -g build. A recording does: downloadSnapshot("recording").`;
  if (file.isAttached) return "The wasm of an attached module has no source lines.";
  return hasWasmLines(file)
    ? "This function has no source line. Its file was compiled without -g, as the system libraries are."
    : "This recording has no source lines for the wasm. Compile and link with -g to get them.";
}

const hasWasmLines = ({ frames }: ProfileFile) =>
  frames.some(({ line, kind }) => line && kind !== "script");

function whyNoText(sources: Sources, file: string): string {
  if (sources === "other run")
    return "The report's sources are those of its own run, and may not match this one. To see the code, run `emheap report` on this recording.";
  return sources
    ? `${baseName(file)} is missing: it was not found when the report was made. Name its folder with --source-root.`
    : "This report was made with --no-sources.";
}

/** The frame to show: the place asked for, or the largest line of the function asked for, or of all. */
function findFrame({ selection, state }: ViewProps, lines: Line[]) {
  const { frames } = selection.file;
  if (state.place)
    return selection.files
      .flatMap((file) => file.frames)
      .findLast((frame) => placeOf(frame) === state.place);
  if (!state.function) return lines[0]?.frame;
  const { byFrame, byName } = keysOf([selection.file], "function", false);
  const own = frames.filter(
    (frame, id) => frame.line && byFrame[0][id] === byName.get(state.function),
  );
  const places = new Set(own.map(placeOf));
  const best = lines.filter(({ place }) => places.has(place)).sort((a, b) => b.size - a.size)[0];
  return own.find((frame) => placeOf(frame) === best?.place) ?? own[0];
}

function Listing(props: ViewProps & { lines: Line[] }) {
  const { selection, sources, lines } = props;
  const frame = findFrame(props, lines);
  if (!frame?.file || !frame.line) {
    const lacksLine = props.state.function || !hasWasmLines(selection.file);
    return <Empty>{lacksLine ? whyNoLine(selection.file) : "Choose a line from the list."}</Empty>;
  }
  const { file, line } = frame;
  const text = (Array.isArray(sources) ? sources : [])
    .find(({ name }) => name === file)
    ?.lines.filter(([number]) => Math.abs(number - line) <= LINES_AROUND);
  const amounts = new Map(
    lines.filter((each) => each.frame.file === file).map((each) => [each.frame.line, each]),
  );
  const largest = Math.max(0, ...[...amounts.values()].map(({ size }) => size));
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
                <tr
                  key={number}
                  aria-current={number === line}
                  {...(number === line && { tabIndex: -1, "data-arrival": true })}
                >
                  <td>
                    {amount && amount.size > 0 && (
                      <>
                        {describeAmount(selection, amount)}
                        <Bar
                          part={amount.size}
                          whole={largest}
                          tone={amount.grew > 0 ? "grew" : "shrank"}
                        />
                      </>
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
        <Empty>{whyNoText(sources, file)}</Empty>
      )}
      {!hasWasmLines(selection.file) && <p class="caveat">{whyNoLine(selection.file)}</p>}
    </div>
  );
}

export function Source(props: ViewProps) {
  const { selection, change } = props;
  const lines = useMemo(() => readLines(selection), [selection]);
  if (!selection.file.frames.some(({ line }) => line))
    return <Empty>{whyNoLine(selection.file)}</Empty>;
  const listed = lines
    .filter(({ size }) => size > 0)
    .sort((a, b) => b.size - a.size)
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
          {listed.map((line) => (
            <li key={line.place}>
              <button
                type="button"
                class="link"
                title={`${line.frame.name}\n${line.place}`}
                onClick={() => change({ place: line.place, function: "" }, { opens: true })}
              >
                <code>{`${printedPath(line.frame)}:${line.frame.line}`}</code>
              </button>
              <b>{describeAmount(selection, line)}</b>
            </li>
          ))}
        </ol>
      </aside>
    </div>
  );
}
