// Reports a failed allocation on the console and to listeners.
import { warn, warnOnError } from "./console.js";
import { describeSize, describeStack, indent } from "./failure-text.js";
import { OUT_OF_MEMORY } from "./mark-labels.js";

/** @param {import("./types.js").FailureFacts} facts */
function describeFailure(facts) {
  const { requestedBytes, freeBytes, largestFreeBlock } = facts;
  const lines = [
    `Out of memory: a request for ${describeSize(requestedBytes)} failed`,
    ...describeStack(facts.outline).map(indent),
    `  Free: ${describeSize(freeBytes)}. Largest free block: ${describeSize(largestFreeBlock)}.`,
  ];
  if (freeBytes > requestedBytes && largestFreeBlock < requestedBytes) {
    lines.push("  There is enough in all, but not in one piece: the heap is fragmented.");
  }
  lines.push(`  Live: ${describeSize(facts.liveBytes)}. The top holders:`);
  for (const { bytes, blocks, outline } of facts.topHolders) {
    lines.push(`    ${describeSize(bytes)} in ${blocks} block${blocks === 1 ? "" : "s"}`);
    lines.push(...describeStack(outline).map(indent));
  }
  return lines.join("\n");
}

export class OutOfMemory {
  reporting = false;

  /** @param {import("./core-bridge.js").CoreBridge} bridge */
  constructor(bridge) {
    this.bridge = bridge;
  }

  /**
   * Prints the report, on the thread whose allocation failed. Returns false if none has just failed,
   * as at an abort for another reason. A failure inside a listener is the listener's own affair.
   * @param {boolean} aborting
   */
  report(aborting) {
    if (this.reporting || this.bridge.events.running.size > 0) return false;
    this.reporting = true; // The app's console may allocate too.
    const reported = warnOnError(() => {
      const facts = this.bridge.commands.failureReport();
      if (!facts) return false;
      const { outline: _, isRepeat, topHolders, ...rest } = facts;
      const holders = topHolders.map(({ outline: __, ...holder }) => holder);
      const report = { ...rest, topHolders: holders, aborting };
      warn(isRepeat ? "Out of memory: the app aborts, as above." : describeFailure(facts));
      this.bridge.toMainThread({ report, isRepeat });
      return true;
    });
    this.reporting = false;
    return Boolean(reported);
  }

  /**
   * Call as an abort begins. If it is for a listener's own failed allocation, this throws, so that
   * the listener ends and the app does not.
   */
  endFailedListener() {
    const { events, commands } = this.bridge;
    const facts = events.running.size > 0 && warnOnError(() => commands.failureReport());
    if (facts) throw new RangeError(`there is no room for ${describeSize(facts.requestedBytes)}.`);
  }

  /**
   * Marks the recording, fires the event, and at an abort downloads a profile. Runs on the main
   * thread.
   * @param {import("../api.js").FailureReport} report
   * @param {boolean} isRepeat whether the recording has a mark for this failure already
   */
  announce(report, isRepeat) {
    let declined = false;
    const preventDefault = () => {
      declined = true;
    };
    if (!isRepeat) warnOnError(() => this.bridge.markIfRecording(OUT_OF_MEMORY));
    const results = this.bridge.events.fire({ ...report, type: "out-of-memory", preventDefault });
    declined ||= results.includes(false);
    const { node, settings } = this.bridge.host;
    if (report.aborting && !declined && !node && settings.preset !== "production") {
      warnOnError(() => this.bridge.api?.downloadSnapshot());
    }
  }
}
