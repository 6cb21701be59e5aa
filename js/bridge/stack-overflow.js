// Reports an overflow of the C stack, on the console and in the recording. C calls this before the app
// has written beyond the stack's limit; src/runtime/inspect/c_stack.h says how it knows.
import { EMHEAP_COMMAND_OVERFLOW_REPORT } from "../../dist/definitions.js";
import { decodeText } from "./bytes.js";
import { warn, warnOnError } from "./console.js";
import { describeSize, describeStack, indent } from "./failure-text.js";
import { STACK_OVERFLOW } from "./mark-labels.js";

/**
 * @typedef {object} Overflow
 * @property {number} stackBytes
 * @property {string[]} lines of the call stack
 * @property {boolean} overwrites whether the app goes on to write over other memory
 */

/** @param {import("./types.js").OverflowFacts} facts */
function describeRemedy({ stackBytes, neededBytes, isMain }) {
  const larger = `-sSTACK_SIZE=${2 ** Math.ceil(Math.log2(Math.max(4 * stackBytes, neededBytes)))}`;
  return isMain
    ? `Unless this is a recursion without end, link with a larger stack, such as ${larger}.`
    : "This is the stack of a thread or a fiber. Make it larger where it is created. A thread's " +
        "default is -sDEFAULT_PTHREAD_STACK_SIZE, or else -sSTACK_SIZE.";
}

export class StackOverflow {
  /** Whether Emscripten's own check has found the overflow, and aborts before the frame is used. */
  isAborting = false;

  /** @param {import("./bridge.js").Bridge} bridge */
  constructor(bridge) {
    this.bridge = bridge;
  }

  /** Prints the report, on the thread whose stack it is. Returns whether the profiler is to stop. */
  report() {
    /** @type {import("./types.js").OverflowFacts} */
    const facts = JSON.parse(decodeText(this.bridge.commands.run(EMHEAP_COMMAND_OVERFLOW_REPORT)));
    const { stackBytes, neededBytes } = facts;
    const overwrites = facts.overwrites && !this.isAborting;
    const lines = describeStack(facts.outline);
    const message = [
      `The C stack overflowed: it has ${describeSize(stackBytes)}, and this call needs ${describeSize(neededBytes)}`,
      ...lines.map(indent),
      `  ${describeRemedy(facts)}`,
    ];
    if (overwrites)
      message.push("  The app may now write over its own data, and the profile ends here.");
    warn(message.join("\n"));
    this.bridge.toMainThread({ overflow: { stackBytes, lines, overwrites } });
    return overwrites;
  }

  /**
   * Marks the recording. If the tables may be written over next, also saves what there is and stops
   * the profiler. Runs on the main thread.
   * @param {Overflow} overflow
   */
  record({ stackBytes, lines, overwrites }) {
    const { bridge } = this;
    bridge.gauges.overflow = { stackBytes, callStack: lines.join("\n") };
    // The allocator may be inside this very call, and afterwards the stack has no room for it.
    bridge.canWalkHeap = false;
    warnOnError(() => bridge.commands.mark(STACK_OVERFLOW));
    if (overwrites) bridge.stop();
  }
}
