// The bridge between one instance's C code and the page or process around it. Each of an app's
// threads has its own. This is the part that every build has; bridge.js and minimal-bridge.js each
// complete it for one value of the link option `features`.
import * as C from "../../dist/definitions.js";
import { Commands } from "./commands.js";
import { connectConsole, warnOnError } from "./console.js";
import { Events } from "./events.js";
import { addRuntimeBoundary } from "./glue.js";
import { OutOfMemory } from "./out-of-memory.js";
import { sendToPage } from "./page-channel.js";
import { Relay } from "./relay.js";
import { download } from "./save.js";
import { startWorker, watchWorker } from "./workers.js";

export class CoreBridge {
  static addRuntimeBoundary = addRuntimeBoundary;

  started = false;
  /** Whether the app has exited or aborted. */
  ended = false;
  canWalkHeap = true;
  /** The bytes that setLimit was given, kept for a call that comes before the start. */
  limit = 0;
  /** What setLabels has made, kept likewise. */
  labels = "";
  /** @type {import("./types.js").TableMemory | undefined} */
  memory;
  /** @type {import("../api.js").Emheap | undefined} */
  api;

  /** @param {import("./types.js").Host} host */
  constructor(host) {
    connectConsole(host);
    this.host = host;
    // C reads these two as it starts, so the API can change them until then.
    this.enabled = host.settings.enabled;
    this.callers = host.settings.callers;
    this.events = new Events(host);
    this.commands = new Commands(host);
    this.relay = new Relay(this);
    this.outOfMemory = new OutOfMemory(this);
    this.workerTag = startWorker(this);
  }

  /** Runs on the main thread, before the app's constructors. */
  start() {
    this.started = true;
    if (this.host.settings.hasThreads)
      this.relay.listen((message) => warnOnError(() => this.receive(message)));
    if (this.limit > 0) this.commands.run(C.EMHEAP_COMMAND_SET_LIMIT, this.limit);
    if (this.labels) this.commands.run(C.EMHEAP_COMMAND_SET_LABELS, this.labels);
  }

  /**
   * probes.js calls this for each worker that Emscripten creates.
   * @param {Worker} worker
   */
  watch(worker) {
    watchWorker(this, worker);
  }

  /**
   * library.js calls this as the app aborts. Only a failed allocation leaves the heap sound.
   * @param {unknown} what
   */
  aborting(what) {
    if ((!this.started && !this.host.isThread) || this.commands.isUnsafe) return;
    this.outOfMemory.endFailedListener();
    const isOutOfMemory = this.outOfMemory.report(true);
    this.toMainThread({ abort: { reason: what ? `: ${what}` : "", isOutOfMemory } });
    this.end(isOutOfMemory);
  }

  /** library.js calls this when -sSTACK_OVERFLOW_CHECK=2 has found an overflow, and will abort. */
  expectOverflowAbort() {}

  /** library.js calls this when the app has exited. */
  exited() {
    this.end(true);
  }

  /** @param {boolean} heapIsSound whether the allocator's own structures can still be read */
  end(heapIsSound) {
    if (this.ended || !this.started) return;
    this.ended = true;
    // A thread that is terminated may take the allocator's lock with it.
    this.canWalkHeap &&= heapIsSound && !this.host.settings.hasThreads;
    warnOnError(() => this.markIfRecording("exit"));
  }

  /**
   * Takes a mark that the app has not asked for, in a build that keeps a recording.
   * @param {string} _label
   */
  markIfRecording(_label) {}

  /**
   * Handles the message on the main thread: at once if this is it, or else when that is next idle.
   * @param {import("./relay.js").Relayed} message
   */
  toMainThread(message) {
    if (this.host.isThread) warnOnError(() => this.relay.send(message));
    else this.receive(message);
  }

  /** @param {import("./relay.js").Relayed} message */
  receive({ report, isRepeat, event, file, lockStalled }) {
    if (lockStalled) this.commands.numbers(C.EMHEAP_COMMAND_RELEASE_LOCKS);
    if (report) this.outOfMemory.announce(report, Boolean(isRepeat));
    if (event) this.events.fire(event);
    if (file) (typeof document === "undefined" ? sendToPage : download)(file);
  }

  /**
   * The tables' budget, which is smaller if the page has supplied its own memory. That is decided at
   * the first call, before the memory can have grown.
   */
  tableMemory() {
    const { memory, imported } = this.host.settings;
    this.memory ??=
      imported && imported.initial !== this.host.memorySize() ? imported.otherwise : memory;
    return this.memory;
  }
}
