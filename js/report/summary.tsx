// The card at the top of the report: the verdict, the main figures, the stacks to look at, and the caveats.
import { useMemo } from "preact/hooks";
import { EMHEAP_LIVE_BYTES } from "../../dist/definitions.js";
import { diagnose, type Finding } from "../analysis/diagnosis.js";
import { readBreakdown } from "../analysis/memory-breakdown.js";
import type { ProfileFile } from "../analysis/profile-file.js";
import { formatSize } from "../analysis/sizes.js";
import { Size, StackList } from "./components.tsx";
import type { Change } from "./state.ts";

const STACKS_LISTED = 3;

/** A finding of the diagnosis, or "growth" from one file to another. */
type Conclusion = Omit<Finding, "kind"> & { kind: Finding["kind"] | "growth" };

const SIGNS = { bad: "▲", good: "✓", neutral: "?", warning: "!" };

/** Any other kind is a warning. */
const TONES: Partial<Record<Conclusion["kind"], keyof typeof SIGNS>> = {
  leak: "bad",
  "out-of-memory": "bad",
  "stack-overflow": "bad",
  instances: "bad",
  unfinished: "bad",
  level: "good",
  undecided: "neutral",
};

function compare([before, after]: ProfileFile[]): Conclusion {
  const [base, view] = [before, after].map((file) => file.view(file.last.number, {}));
  const { gains, losses } = after.rank({ ask: "diff", base, view, limit: STACKS_LISTED }, before);
  return {
    kind: gains.count > 0 ? "growth" : "level",
    headline:
      gains.count > 0
        ? "Some stacks hold more in the second file."
        : "No stack holds more in the second file.",
    evidence: [
      `Stacks grew by ${formatSize(gains.sum)}, and others shrank by ${formatSize(Math.abs(losses.sum))}.`,
    ],
    stacks: gains.stacks.map(({ metrics, frames }) => ({
      note: `+${formatSize(metrics[EMHEAP_LIVE_BYTES])}`,
      frames,
    })),
  };
}

function caveatsOf(file: ProfileFile, isRunning: boolean): string[] {
  const view = { ...file.view(file.last.number, {}), focus: file.truncationFrames };
  const truncated = file.rank({ ask: "diff", view, metric: EMHEAP_LIVE_BYTES, limit: 0 }).gains;
  return [
    ...file.warnings({ isRunning }),
    file.settings.stacks === "engine" &&
      "The stacks came from the JS engine, and not from stamps. In Firefox they stop at 128 frames.",
    truncated.count > 0 &&
      `${formatSize(truncated.sum)} is in stacks that were cut short. Their totals are exact.`,
  ].filter((caveat) => caveat !== false);
}

export function Summary({
  files,
  isRunning,
  change,
}: {
  files: ProfileFile[];
  isRunning: boolean;
  change: Change;
}) {
  const file = files[files.length - 1];
  const breakdown = useMemo(() => readBreakdown(file, file.last, {}, STACKS_LISTED), [file]);
  const { findings, caveats } = useMemo(
    () => ({
      findings:
        files.length > 1
          ? [compare(files)]
          : diagnose(file, file.last, breakdown, { isRunning }, STACKS_LISTED),
      caveats: [...new Set(files.flatMap((each) => caveatsOf(each, isRunning)))],
    }),
    [files, isRunning],
  );
  const [{ kind, headline, evidence, stacks }, ...others] = findings;
  const tone = TONES[kind] ?? "warning";
  const { liveBytes, peakBytes, memoryBytes } = file.last.counters;
  const figures = Object.entries({
    "Live at the end": liveBytes,
    Peak: peakBytes,
    "Memory, without emheap": memoryBytes - breakdown.accounts.profilerTables,
  }).filter(([, bytes], i) => i === 0 || bytes > 0);
  return (
    <section class="card summary" aria-label="Summary">
      <div class="verdict">
        <span class={`sign ${tone}`} aria-hidden="true">
          {SIGNS[tone]}
        </span>
        <div>
          <h2>{headline}</h2>
          <p>
            {[...evidence.slice(0, 4), ...others.map((other) => other.headline)]
              .join(" ")
              .replaceAll("`", "")}
          </p>
        </div>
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
      </div>
      <StackList stacks={stacks} change={change} />
      {caveats.map((caveat) => (
        <p class="caveat" key={caveat}>
          {caveat}
        </p>
      ))}
    </section>
  );
}
