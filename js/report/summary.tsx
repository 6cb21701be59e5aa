import { useMemo } from "preact/hooks";
import { diagnose } from "../analysis/diagnosis.js";
import { OUT_OF_MEMORY, type ProfileFile } from "../analysis/profile-file.js";
import { formatSize } from "../analysis/sizes.js";
import { readSpace } from "../analysis/space.js";
import { Size, StackList } from "./parts.tsx";
import type { Change } from "./state.ts";

const SUSPECTS = 3;
const TONES: Record<string, string> = {
  leak: "bad",
  [OUT_OF_MEMORY]: "bad",
  level: "good",
  undecided: "neutral",
};
const SIGNS: Record<string, string> = { bad: "▲", good: "✓", neutral: "?", warning: "!" };

type Finding = ReturnType<typeof diagnose>[0];

function compare([before, after]: ProfileFile[]): Finding {
  const [base, view] = [before, after].map((file) => file.view(file.last.number, {}));
  const { gains, losses } = after.rank({ ask: "diff", base, view, limit: SUSPECTS }, before);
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
      note: `+${formatSize(metrics[0])}`,
      frames,
    })),
  };
}

function caveatsOf(file: ProfileFile, isRunning: boolean): string[] {
  const lost = file.ask({
    ask: "diff",
    metric: 0,
    limit: 0,
    view: file.view(file.last.number, {
      focus: /^\((stack not recorded|outer frames omitted|recursion folded)\)$/,
    }),
  });
  return [
    ...file.warnings().slice(isRunning && file.cutOff ? 1 : 0),
    file.settings.stacks === "engine" &&
      "The stacks came from the JS engine, and not from stamps. In Firefox they stop at 128 frames.",
    lost.gains.count > 0 &&
      `${formatSize(lost.gains.sum)} is in stacks that were cut short. Their totals are exact.`,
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
  const space = useMemo(() => readSpace(file, file.last, {}, SUSPECTS), [file]);
  const { findings, caveats } = useMemo(
    () => ({
      findings:
        files.length > 1 ? [compare(files)] : diagnose(file, file.last, space, {}, SUSPECTS),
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
    "Memory, without emheap": memoryBytes - space.accounts.profilerTables,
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
