// What the summary says: one verdict, with its findings, and then whatever else there is to know.
import { EMHEAP_KEY_ROW_FIELDS } from "../../dist/definitions.js";
import { type Finding as Diagnosed, diagnose } from "../analysis/diagnosis.js";
import { describeVia, readFindings } from "../analysis/findings.js";
import { type Breakdown, UNSEEN_WHEN_ATTACHED } from "../analysis/memory-breakdown.js";
import { DEFAULT_METRIC } from "../analysis/metrics.js";
import type { ProfileFile } from "../analysis/profile-file.js";
import { rowsOf } from "../analysis/rows.js";
import { countOf, formatNumber, formatSize } from "../analysis/sizes.js";
import type { BadFree, Filter, Finding, Frame } from "../analysis/types.js";
import { OUT_OF_MEMORY } from "../bridge/mark-labels.js";
import { siteOf } from "./frame-keys.ts";
import type { ListedStack } from "./links.tsx";
import type { Selection } from "./selection.ts";
import type { State } from "./state.ts";

/** Of the stacks that are no findings, such as those that hold the most. */
export const STACKS_LISTED = 3;
const FINDING_LIMITS = { findingLimit: 500, stacksEach: 1 };
/** How many sentences stand under the verdict. The rest are folded away. */
const SENTENCES_SHOWN = 4;

export type Tone = "bad" | "good" | "neutral" | "warning";

export interface Section {
  title: string;
  evidence: string[];
  rows: ListedStack[];
  /** How many findings there are beyond `rows`. */
  unlisted?: number;
  /** The state in which the views show the rows' figures. */
  context?: Partial<State>;
  /** Whether it is folded away at first. */
  isMinor?: boolean;
}

export interface Conclusions {
  tone: Tone;
  verdict: Section;
  others: Section[];
}

/** The tone of each kind as the verdict, and its title where it is not, which passes no second verdict. */
const KINDS: Record<Diagnosed["kind"], [Tone, string]> = {
  "stack-overflow": ["bad", "The C stack overflowed"],
  instances: ["bad", "Instances pile up"],
  leak: ["bad", "Steady growth"],
  "heap growth": ["warning", "The heap's free space grows"],
  fragmentation: ["warning", "Fragmentation"],
  "high-water mark": ["warning", "A high-water mark"],
  "moving realloc": ["warning", "A realloc set the heap's size"],
  "out-of-memory": ["bad", "The app ran out of memory"],
  unfinished: ["bad", "The run is not whole"],
  level: ["good", "No growth"],
  undecided: ["neutral", "Growth was not judged"],
  unreachable: ["warning", "Unreachable blocks"],
};

/** `describe` words a finding's bytes. */
function listFindings(findings: Finding[], count: number, describe: (bytes: number) => string) {
  const rows = findings.map(({ frame, via, bytes, class: name, objects = 0, stacks }) => ({
    note: describe(bytes),
    remark: [name && `${formatNumber(objects)} ${name}, never deleted`, via && describeVia(via)]
      .filter(Boolean)
      .join(", "),
    frame,
    frames: stacks[0].frames,
  }));
  return { rows, unlisted: count - rows.length };
}

function sectionOf(file: ProfileFile, diagnosed: Diagnosed, title: string): Section {
  const { kind, evidence, stacks, leaks = [], leakCount = 0, period } = diagnosed;
  const describe = (bytes: number) => countOf(bytes, "byte") + (period ? ` a ${period}` : "");
  const at = kind === "out-of-memory" ? file.marksLabelled(OUT_OF_MEMORY)[0].number : "";
  return {
    title,
    evidence,
    ...(leaks.length > 0 ? listFindings(leaks, leakCount, describe) : { rows: stacks }),
    context: { from: "", at: String(at), metric: DEFAULT_METRIC },
  };
}

function badFreeSection(badFrees: BadFree[]): Section {
  // The leaf is free(), realloc() or operator delete, and the line to look at is the one that calls it.
  const row = (note: string, frames: Frame[]) => ({
    note,
    frames,
    frame: siteOf(frames.slice(1)) ?? frames[0],
  });
  return {
    title: "Double or invalid frees",
    evidence: ["These can damage the heap."],
    rows: badFrees.flatMap(({ count, frames, firstFreeFrames, allocationFrames }) => [
      row(countOf(count, firstFreeFrames ? "double free" : "double or invalid free"), frames),
      ...(firstFreeFrames ? [row("first freed at", firstFreeFrames)] : []),
      ...(allocationFrames ? [{ note: "allocated at", frames: allocationFrames }] : []),
    ]),
  };
}

/** The verdict of `emheap memory`. */
export function judgeRun(file: ProfileFile, breakdown: Breakdown, isRunning: boolean): Conclusions {
  const options = { isRunning, ...FINDING_LIMITS };
  const { findings, badFrees } = diagnose(file, file.last, breakdown, options, STACKS_LISTED);
  const [first, ...rest] = findings;
  const isClear = rest.length + badFrees.length + file.notes("sibling").length === 0;
  const [tone] = KINDS[first.kind];
  // Blocks can have leaked once, so with those only the lack of growth is certain.
  const headline = first.kind === "level" && rest.length > 0 ? "Nothing grows." : first.headline;
  const verdict = sectionOf(file, first, headline);
  const more = verdict.evidence.splice(SENTENCES_SHOWN);
  return {
    tone: tone === "good" && !isClear ? "warning" : tone,
    verdict,
    others: [
      ...(more.length > 0 ? [{ title: "And more", evidence: more, rows: [], isMinor: true }] : []),
      ...rest.map((each) => ({
        ...sectionOf(file, each, KINDS[each.kind][1]),
        // A leak's blocks are often unreachable too, and are listed already.
        isMinor: each.kind === "unreachable" && verdict.unlisted !== undefined,
      })),
      ...(badFrees.length > 0 ? [badFreeSection(badFrees)] : []),
    ],
  };
}

/** The findings of `emheap diff`, in every heap, for a selection that has a start. */
export function judgeChange({
  files,
  file,
  from,
  at,
  description,
}: Pick<Selection, "files" | "file" | "from" | "at" | "description">): Section {
  const diff = (filter: Filter, more = {}) =>
    file.rank(
      {
        ask: "diff",
        base: files[0].view(from?.number ?? 0, filter),
        view: file.view(at.number, filter),
        limit: 0,
        ...more,
      },
      files[0],
    );
  const all = diff({ allHeaps: true }, { withFindings: true, ...FINDING_LIMITS });
  const hasCustomHeaps = files.some(({ heaps }) => heaps.length > 1);
  const { gains, losses } = hasCustomHeaps ? diff({}) : all;
  const { findings = { count: 0, list: [] } } = all;
  return {
    title: `${findings.count > 0 ? "What grew" : "Nothing grew"} ${description}`,
    evidence: [
      `${hasCustomHeaps ? "In malloc's heap, stacks" : "Stacks"} grew by ${formatSize(gains.sum)}, and others shrank by ${formatSize(Math.abs(losses.sum))}.`,
    ],
    ...listFindings(
      readFindings(file, findings, false),
      findings.count,
      (bytes) => `+${formatSize(Math.round(bytes))}`,
    ),
    context: { metric: DEFAULT_METRIC },
  };
}

export function judgeTwoFiles(selection: Selection): Conclusions {
  const change = judgeChange(selection);
  const hasGrown = change.rows.length > 0;
  const title = `${hasGrown ? "Some stacks hold" : "No stack holds"} more in the later file.`;
  return { tone: hasGrown ? "warning" : "good", verdict: { ...change, title }, others: [] };
}

/** A merge has no cycles to judge, so this only says what its sessions have gained. */
export function judgeMerge({ files, file }: Selection): Conclusions {
  const from = file.isGrowth ? undefined : file.snapshots[0];
  const change = judgeChange({ files, file, from, at: file.last, description: "" });
  const sessions = countOf(file.sessions, "session");
  const title = file.isGrowth
    ? `What a session gains in an hour, from ${sessions}`
    : `What grew in the second half of ${sessions}`;
  const evidence = file.isGrowth ? [] : ["Every figure is their sum.", ...change.evidence];
  const context = { ...change.context, from: String(from?.number ?? ""), at: "" };
  return { tone: "neutral", verdict: { ...change, title, evidence, context }, others: [] };
}

/** For files that were exported with one metric, which is not live bytes. */
export const declineToJudge = ({ file, metric }: Selection): Conclusions => ({
  tone: "neutral",
  verdict: {
    title: `${file.name} holds ${metric} alone.`,
    evidence: ["A verdict takes live bytes."],
    rows: [],
  },
  others: [],
});

export function caveatsOf(file: ProfileFile, isRunning: boolean): string[] {
  const view = { ...file.view(file.last.number, {}), focus: file.truncationFrames };
  // With one key for every stack, the first row of the answer is their sum.
  const table = file.ask({ ask: "totals", view: { ...view, keys: [1] }, keyCount: 1 });
  const [{ net: truncated }] = rowsOf(EMHEAP_KEY_ROW_FIELDS, table);
  return [
    ...file.warnings({ isRunning }),
    file.isAttached && UNSEEN_WHEN_ATTACHED,
    file.settings.stacks === "engine" &&
      !file.isAttached &&
      "The stacks came from the JS engine, and not from stamps. In Firefox they stop at 128 frames.",
    truncated > 0 &&
      `${formatSize(truncated)} is in stacks that were cut short. Their totals are exact.`,
  ].filter((caveat) => caveat !== false);
}
