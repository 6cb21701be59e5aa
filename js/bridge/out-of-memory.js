// Reports a failed allocation on the console and to listeners.
import { inMegabytes, warn, warnOnError } from "./console.js";
import { OUT_OF_MEMORY } from "./mark-labels.js";

const FRAMES_SHOWN = 12;
const HOLDER_FRAMES_SHOWN = 6;
const LONGEST_NAME_SHOWN = 160;

/** @param {number} bytes */
function describeSize(bytes) {
  return `${bytes} bytes${bytes >= 2 ** 20 ? ` (${inMegabytes(bytes)})` : ""}`;
}

/**
 * A long template's name loses its middle. The profile has it whole.
 * @param {string[]} stack
 * @param {number} most
 */
function describeStack(stack, most) {
  const half = LONGEST_NAME_SHOWN / 2;
  const lines = stack
    .slice(0, most)
    .map((name) => (name.length > 2 * half ? `${name.slice(0, half)}…${name.slice(-half)}` : name))
    .map((name) => `      at ${name}`);
  return stack.length > most ? [...lines, "      …"] : lines;
}

/** @param {import("../api.js").FailureReport} report */
function describeFailure(report) {
  const { requestedBytes, freeBytes, largestFreeBlock } = report;
  const lines = [
    `Out of memory: a request for ${describeSize(requestedBytes)} failed`,
    ...describeStack(report.stack, FRAMES_SHOWN),
    `  Free: ${describeSize(freeBytes)}. Largest free block: ${describeSize(largestFreeBlock)}.`,
  ];
  if (freeBytes > requestedBytes && largestFreeBlock < requestedBytes) {
    lines.push("  There is enough in all, but not in one piece: the heap is fragmented.");
  }
  lines.push(`  Live: ${describeSize(report.liveBytes)}. The top holders:`);
  for (const { bytes, blocks, stack } of report.topHolders) {
    lines.push(`    ${describeSize(bytes)} in ${blocks} block${blocks === 1 ? "" : "s"}`);
    lines.push(...describeStack(stack, HOLDER_FRAMES_SHOWN));
  }
  return lines.join("\n");
}

export class OutOfMemory {
  lastPrinted = "";
  reporting = false;

  /** @param {import("./bridge.js").Bridge} bridge */
  constructor(bridge) {
    this.bridge = bridge;
  }

  /**
   * Prints the report, on the thread whose allocation failed. Returns false if none has just failed,
   * as at an abort for another reason.
   * @param {boolean} aborting
   */
  report(aborting) {
    if (this.reporting) return false;
    this.reporting = true;
    const facts = warnOnError(() => this.bridge.commands.failureReport());
    this.reporting = false;
    if (!facts) return false;
    const report = { ...facts, aborting };
    const text = describeFailure(report);
    warn(aborting && text === this.lastPrinted ? "Out of memory: the app aborts, as above." : text);
    this.lastPrinted = text;
    this.bridge.toMainThread({ report });
    return true;
  }

  /**
   * Marks the recording, fires the event, and at an abort downloads a profile. Runs on the main
   * thread.
   * @param {import("../api.js").FailureReport} report
   */
  announce(report) {
    let declined = false;
    const preventDefault = () => {
      declined = true;
    };
    warnOnError(() => this.bridge.commands.mark(OUT_OF_MEMORY));
    const results = this.bridge.events.fire({ ...report, type: "out-of-memory", preventDefault });
    declined ||= results.includes(false);
    if (report.aborting && !declined && !this.bridge.host.node) {
      warnOnError(() => this.bridge.api.downloadSnapshot());
    }
  }
}
