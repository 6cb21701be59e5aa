// The bridge between one instance's C code and the page or process around it. Each of an app's
// threads has its own.
import * as C from "../../dist/definitions.js";
import { apiOf } from "./api.js";
import { showBanner } from "./banner.js";
import { Commands } from "./commands.js";
import { connectConsole, warnOnError } from "./console.js";
import { Events } from "./events.js";
import { writeAtExit } from "./exit-file.js";
import { register } from "./globals.js";
import { addRuntimeBoundary } from "./glue.js";
import { importsOf } from "./imports.js";
import { OutOfMemory } from "./out-of-memory.js";
import { sendToPage } from "./page-channel.js";
import { Recording } from "./recording.js";
import { Relay } from "./relay.js";
import { download, writeWholeFile } from "./save.js";
import { startWorker, watchWorker } from "./workers.js";

/**
 * Runs the periodic checks while the app is idle. The timer keeps neither the instance nor the process alive.
 * @param {WeakRef<Bridge>} reference
 * @param {number} milliseconds
 */
function startTimer(reference, milliseconds) {
  const timer = setInterval(() => {
    const bridge = reference.deref();
    if (!bridge || bridge.ended || bridge.interval !== milliseconds) clearInterval(timer);
    else warnOnError(() => bridge.commands.numbers(C.EMHEAP_COMMAND_PERIODIC_CHECKS));
  }, milliseconds);
  timer.unref?.();
}

export class Bridge {
  static addRuntimeBoundary = addRuntimeBoundary;

  started = false;
  /** Whether the app has exited or aborted. */
  ended = false;
  /** Whether the recording has its end record. */
  finished = false;
  canWalkHeap = true;
  /** Milliseconds between automatic snapshots, or 0. */
  interval = 0;
  /** The bytes that setLimit was given, kept for a call that comes before the start. */
  limit = 0;
  events = new Events();
  /** @type {import("./types.js").TableMemory | undefined} */
  memory;

  /** @param {import("./types.js").Host} host */
  constructor(host) {
    connectConsole(host);
    this.host = host;
    this.commands = new Commands(host);
    this.recording = new Recording((pair) => this.commands.mergeSnapshots(pair));
    this.relay = new Relay(this);
    this.outOfMemory = new OutOfMemory(this);
    this.workerTag = startWorker(this);
    this.imports = importsOf(this);
    this.api = apiOf(this);
    this.number = host.isThread ? 0 : register(this.api, host);
  }

  /** Runs on the main thread, before the app's constructors. */
  start() {
    const { settings } = this.host;
    this.started = true;
    if (settings.banner) showBanner(this);
    if (settings.hasThreads)
      this.relay.listen((message) => warnOnError(() => this.receive(message)));
    writeAtExit(this);
    if (this.limit > 0) this.commands.run(C.EMHEAP_COMMAND_SET_LIMIT, this.limit);
    this.setInterval(settings.interval);
    warnOnError(() => Reflect.get(globalThis, Symbol.for("emheap.agent"))?.attach(this.api));
  }

  /** @param {number} milliseconds */
  setInterval(milliseconds) {
    if (milliseconds === this.interval) return;
    this.interval = milliseconds;
    this.commands.run(C.EMHEAP_COMMAND_SET_INTERVAL, milliseconds);
    if (milliseconds > 0) startTimer(new WeakRef(this), milliseconds);
  }

  /**
   * probes.js calls this for each worker that Emscripten creates.
   * @param {Worker} worker
   */
  watch(worker) {
    watchWorker(this, worker);
  }

  /** library.js calls this as the app aborts. Only a failed allocation leaves the heap sound. */
  aborting() {
    if (this.started || this.host.isThread) this.end(this.outOfMemory.report(true));
  }

  /** library.js calls this when the app has exited. */
  exited() {
    this.end(true);
  }

  /**
   * Takes the "exit" mark.
   * @param {boolean} heapIsSound whether the allocator's own structures can still be read
   */
  end(heapIsSound) {
    if (this.ended || !this.started) return;
    this.ended = true;
    // A thread that is terminated may take the allocator's lock with it.
    this.canWalkHeap = heapIsSound && !this.host.settings.hasThreads;
    warnOnError(() => this.commands.mark("exit"));
  }

  /**
   * Ends the recording, for its subscribers.
   * @param {boolean} [withGraph]
   */
  finish(withGraph) {
    if (this.finished) return;
    this.finished = true;
    if (withGraph && this.host.settings.sample === 0) this.commands.mark("exit", true);
    else if (!this.ended) this.commands.mark("exit");
    this.ended = true;
    this.commands.run(C.EMHEAP_COMMAND_SET_INTERVAL, 0);
    this.commands.run(C.EMHEAP_COMMAND_END_RECORDING);
    this.recording.commit();
  }

  /**
   * Handles the message on the main thread: at once if this is it, or else when that is next idle.
   * @param {import("./relay.js").Relayed} message
   */
  toMainThread(message) {
    if (this.host.isThread) this.relay.send(message);
    else this.receive(message);
  }

  /** @param {import("./relay.js").Relayed} message */
  receive({ report, event, file, path, snapshotTaken, lockStalled }) {
    if (lockStalled) this.commands.numbers(C.EMHEAP_COMMAND_RELEASE_LOCKS);
    if (report) this.outOfMemory.announce(report);
    if (event) this.events.fire(event);
    if (file) (typeof document === "undefined" ? sendToPage : download)(file);
    if (path) this.save(path);
    if (snapshotTaken) {
      if (this.host.settings.hasThreads) this.commands.run(C.EMHEAP_COMMAND_FLUSH_SPOOL);
      this.recording.commit();
    }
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

  /**
   * Exports in the format of the path's extension: to a file under Node, and as a download elsewhere.
   * @param {string} path
   */
  save(path) {
    const format = this.commands.formatOf(path);
    if (this.host.isThread && this.commands.needsMainThread(format)) {
      this.toMainThread({ path });
    } else if (this.host.node) {
      writeWholeFile(this.host.node, path, (sink) => this.commands.exportTo(format, sink));
    } else {
      const name = path.replace(/^.*[\\/]/, "");
      this.toMainThread({ file: { name, bytes: this.commands.exportBytes(format) } });
    }
  }
}
