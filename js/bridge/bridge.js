// The bridge between one instance's C code and the page or process around it. Each of an app's
// threads has its own.
import * as C from "../../dist/definitions.js";
import { apiOf } from "./api.js";
import { showBanner } from "./banner.js";
import { joinBytes } from "./bytes.js";
import { CommandError, Commands } from "./commands.js";
import { connectConsole, hint, warnOnError } from "./console.js";
import { captureMaker } from "./engine-stack.js";
import { Events } from "./events.js";
import { writeAtExit } from "./exit-file.js";
import { isStream, writeWholeFile } from "./files.js";
import { Gauges } from "./gauges.js";
import { register } from "./globals.js";
import { addRuntimeBoundary } from "./glue.js";
import { importsOf } from "./imports.js";
import { OutOfMemory } from "./out-of-memory.js";
import { sendToPage } from "./page-channel.js";
import { printable } from "./printable.js";
import { Recording } from "./recording.js";
import { Relay } from "./relay.js";
import { DEFAULT_FORMAT, download } from "./save.js";
import { addScripts, canHoldScripts, Scripts } from "./scripts.js";
import { StackOverflow } from "./stack-overflow.js";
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
  /** Whether `finish` is sure to be called, and so is left to take the one "exit" mark. */
  defersExitMark = false;
  canWalkHeap = true;
  /** Milliseconds between automatic snapshots, or 0. */
  interval = 0;
  /** The bytes that setLimit was given, kept for a call that comes before the start. */
  limit = 0;
  /** What setLabels has made, kept likewise. */
  labels = "";
  /** @type {import("./types.js").TableMemory | undefined} */
  memory;
  /** Whether the app has aborted. The recording says why, so the error that follows adds nothing. */
  hasAborted = false;
  /**
   * Writes the file of EMHEAP_OUT, if it has not been written. Returns false if that has failed.
   * @type {(() => boolean) | undefined}
   */
  writeExitFile;

  /** @param {import("./types.js").Host} host */
  constructor(host) {
    connectConsole(host);
    this.host = host;
    // C reads these two as it starts, so the API can change them until then.
    this.enabled = host.settings.enabled;
    this.callers = host.settings.callers;
    this.maker = captureMaker(host);
    this.events = new Events(host);
    this.commands = new Commands(host);
    this.recording = new Recording((pair) => this.commands.mergeSnapshots(pair));
    this.relay = new Relay(this);
    this.outOfMemory = new OutOfMemory(this);
    this.stackOverflow = new StackOverflow(this);
    this.gauges = new Gauges(host.probes);
    this.scripts = new Scripts();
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
    if (this.limit > 0) this.commands.run(C.EMHEAP_COMMAND_SET_LIMIT, this.limit);
    if (this.labels) this.commands.run(C.EMHEAP_COMMAND_SET_LABELS, this.labels);
    this.setInterval(settings.interval);
    writeAtExit(this);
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
  expectOverflowAbort() {
    this.stackOverflow.isAborting = true;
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
    this.canWalkHeap &&= heapIsSound && !this.host.settings.hasThreads;
    if (!this.defersExitMark) warnOnError(() => this.commands.mark("exit"));
  }

  /**
   * Ends the recording, for its subscribers.
   * @param {boolean} [withGraph]
   */
  finish(withGraph) {
    this.relay.drain();
    if (this.finished) return;
    this.finished = true;
    const { sample, enabled } = this.host.settings;
    const canScan = sample === 0 && enabled && !this.host.attached;
    if (withGraph && canScan) this.commands.mark("exit", true);
    else if (!this.ended || this.defersExitMark) this.commands.mark("exit");
    this.ended = true;
    this.commands.run(C.EMHEAP_COMMAND_SET_INTERVAL, 0);
    this.commands.run(C.EMHEAP_COMMAND_END_RECORDING);
    this.recording.commit();
    this.recording.unsubscribeAll();
  }

  /** Ends the recording as it is, saves the profile, and never calls C again. */
  stop() {
    Object.assign(this, { ended: true, defersExitMark: false });
    warnOnError(() => this.finish());
    this.writeExitFile?.();
    this.commands.numbers(C.EMHEAP_COMMAND_STOP);
    this.commands.isUnsafe = true;
  }

  /**
   * Handles the message on the main thread: at once if this is it, or else when that is next idle.
   * @param {import("./relay.js").Relayed} message
   */
  toMainThread(message) {
    if (this.host.isThread) warnOnError(() => this.relay.send(message));
    else this.receive(message);
  }

  /** @param {import("./relay.js").Relayed} message */
  receive({ report, isRepeat, overflow, abort, event, file, path, snapshotTaken, lockStalled }) {
    if (lockStalled) this.commands.numbers(C.EMHEAP_COMMAND_RELEASE_LOCKS);
    if (report) this.outOfMemory.announce(report, Boolean(isRepeat));
    if (overflow) this.stackOverflow.record(overflow);
    if (abort && !abort.isOutOfMemory && !this.hasAborted)
      this.gauges.note(["failure", `the app aborted${abort.reason}`]);
    if (abort) this.hasAborted = true;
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
   * The format that the path's extension names. Throws if it names none, except for a stream such as
   * /dev/stdout, which needs no extension.
   * @param {string} path
   */
  formatOf(path) {
    try {
      return this.commands.formatOf(path);
    } catch (error) {
      const isUnknown = error instanceof CommandError && error.status === C.EMHEAP_UNKNOWN_FORMAT;
      if (isUnknown && this.host.node && isStream(this.host.node.fs, path)) return undefined;
      throw error;
    }
  }

  /**
   * Exports in the format of the path's extension: to a file under Node, and as a download elsewhere.
   * @param {string} path
   * @param {boolean} [mayWait] whether a download may wait for source maps. Its snapshot never does.
   */
  save(path, mayWait) {
    const { commands, host } = this;
    const format = this.formatOf(path) ?? DEFAULT_FORMAT;
    if (host.isThread && commands.needsMainThread(format)) {
      this.toMainThread({ path });
    } else if (host.node) {
      const scripts = canHoldScripts(format) ? this.scripts.readFromDisk(host.node.fs) : [];
      if (format === "speedscope") this.hintAtSourceMaps(scripts, path);
      writeWholeFile(host.node, path, (sink) =>
        addScripts(format, scripts, (inner) => commands.exportTo(format, inner), sink),
      );
    } else {
      const name = path.replace(/^.*[\\/]/, "");
      const bytes = commands.exportBytes(format);
      const urls = mayWait && canHoldScripts(format) ? this.scripts.urlsToFetch() : [];
      if (urls.length === 0) return this.toMainThread({ file: { name, bytes } });
      /** @param {import("./types.js").Script[]} scripts */
      const send = (scripts) => {
        /** @type {Uint8Array[]} */
        const pieces = [];
        addScripts(
          format,
          scripts,
          (sink) => sink(bytes),
          (piece) => pieces.push(piece),
        );
        this.toMainThread({ file: { name, bytes: joinBytes(pieces) } });
        if (format === "speedscope") this.hintAtSourceMaps(scripts, name);
      };
      this.scripts.fetch(urls).then((scripts) => warnOnError(() => send(scripts)));
    }
  }

  /**
   * @param {import("./types.js").Script[]} scripts
   * @param {string} path of a speedscope file
   */
  hintAtSourceMaps(scripts, path) {
    if (this.host.settings.banner && scripts.some(({ code, map }) => code || map))
      hint(
        `To see your sources' names in speedscope, run: npx emheap export ${printable(path)} --out mapped.speedscope.json`,
      );
  }
}
