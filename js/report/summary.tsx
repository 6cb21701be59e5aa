// The card at the top of the report: the verdict, the main figures, the findings, and the caveats.
import { useMemo, useState } from "preact/hooks";
import { type Breakdown, readBreakdown } from "../analysis/memory-breakdown.js";
import { DEFAULT_METRIC } from "../analysis/metrics.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { formatNumber } from "../analysis/sizes.js";
import { Size, type ViewProps } from "./components.tsx";
import {
  caveatsOf,
  declineToJudge,
  judgeChange,
  judgeMerge,
  judgeRun,
  judgeTwoFiles,
  type Section,
  STACKS_LISTED,
  type Tone,
} from "./conclusions.ts";
import { StackList } from "./links.tsx";
import type { OpenFiles } from "./open-files.ts";

const ROWS_AT_FIRST = 10;

const SIGNS: Record<Tone, string> = { bad: "▲", good: "✓", neutral: "?", warning: "!" };

const textOf = ({ evidence }: Section) => evidence.join(" ").replaceAll("`", "");

function Rows({
  section: { rows, unlisted, context },
  ...props
}: ViewProps & { section: Section }) {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? rows : rows.slice(0, ROWS_AT_FIRST);
  return (
    <>
      <StackList {...props} stacks={shown} context={context} />
      {rows.length > ROWS_AT_FIRST && (
        <button
          type="button"
          class="link"
          aria-expanded={isWhole}
          onClick={() => setWhole(!isWhole)}
        >
          {isWhole ? "Show fewer" : `Show the other ${formatNumber(rows.length - shown.length)}`}
        </button>
      )}
      {isWhole && Boolean(unlisted) && (
        <small> {formatNumber(unlisted ?? 0)} smaller ones are left to the commands.</small>
      )}
    </>
  );
}

const Part = ({ section, ...props }: ViewProps & { section: Section }) => (
  <details open={!section.isMinor}>
    <summary>
      <b>{section.title}.</b>{" "}
      {section.rows.length > 0 && <span class="muted">{textOf(section)}</span>}
    </summary>
    {section.rows.length > 0 ? <Rows {...props} section={section} /> : <p>{textOf(section)}</p>}
  </details>
);

function Figures({ file, breakdown }: { file: ProfileFile; breakdown: Breakdown }) {
  const { liveBytes, peakBytes, memoryBytes } = file.last.counters;
  const figures = Object.entries({
    [file.isGrowth ? "Gained an hour" : "Live at the end"]: liveBytes,
    Peak: peakBytes,
    "Memory, without emheap": memoryBytes - breakdown.accounts.profilerTables,
  }).filter(([, bytes], i) => i === 0 || bytes > 0);
  return (
    <dl class="figures">
      {figures.map(([name, bytes]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Size bytes={bytes} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Summary({
  opened: { files, progress, orderedBy },
  ...props
}: ViewProps & { opened: OpenFiles }) {
  const { selection, state, change } = props;
  const { file, from, at } = selection;
  const isPair = files.length > 1;
  const hasLiveBytes = selection.metrics.includes(DEFAULT_METRIC);
  // A page that has lost its server has a recording with no end, which says nothing of the app.
  const isRunning = progress === "live" || progress === "disconnected";
  const breakdown = useMemo(() => readBreakdown(file, file.last, {}, STACKS_LISTED), [file]);
  const { tone, verdict, others } = useMemo(() => {
    if (!hasLiveBytes) return declineToJudge(selection);
    if (isPair) return judgeTwoFiles(selection);
    return file.sessions > 0 ? judgeMerge(selection) : judgeRun(file, breakdown, isRunning);
  }, [files, isRunning]);
  const range = useMemo(() => (from && !isPair ? judgeChange(selection) : undefined), [from, at]);
  const caveats = useMemo(
    () => [
      ...new Set(files.flatMap((each) => caveatsOf(each, isRunning))),
      ...ProfileFile.perSessionWarnings(files),
    ],
    [files, isRunning],
  );
  return (
    <section class="card summary" aria-label="Summary">
      <div class="verdict">
        <span class={`sign ${tone}`} aria-hidden="true">
          {SIGNS[tone]}
        </span>
        <div>
          <h2>{verdict.title}</h2>
          <p>{textOf(verdict)}</p>
        </div>
        {hasLiveBytes && <Figures file={file} breakdown={breakdown} />}
      </div>
      <div class="findings">
        {range && (
          <p>
            <b>{range.title}.</b> <span class="muted">{textOf(range)}</span>
          </p>
        )}
        <Rows {...props} section={range ?? verdict} />
      </div>
      {others.map((section) => (
        <Part {...props} key={section.title} section={section} />
      ))}
      {isPair && (
        <p class="order">
          The earlier file is {files[0].name}
          {orderedBy && `, going by ${orderedBy}`}.{" "}
          <button type="button" onClick={() => change({ swapped: state.swapped ? "" : "yes" })}>
            Swap
          </button>
        </p>
      )}
      {progress === "disconnected" && (
        <p class="caveat">
          The command has gone, so this may lack the run's end. Open the recording that it saved.
        </p>
      )}
      {caveats.map((caveat) => (
        <p class="caveat" key={caveat}>
          {caveat}
        </p>
      ))}
    </section>
  );
}
