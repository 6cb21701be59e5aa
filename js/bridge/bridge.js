// The bridge of features=all: the core, with the recording, files, source maps and the hotkey.
import * as C from "../../dist/definitions.js";
import { apiOf } from "./api.js";
import { showBanner } from "./banner.js";
import { joinBytes } from "./bytes.js";
import { CommandError } from "./commands.js";
import { hint, warnOnError } from "./console.js";
import { CoreBridge } from "./core-bridge.js";
import { captureMaker } from "./engine-stack.js";
import { writeAtExit } from "./exit-file.js";
import { isStream, writeWholeFile } from "./files.js";
import { Gauges } from "./gauges.js";
import { register } from "./globals.js";
import { importsOf } from "./imports.js";
import { printable } from "./printable.js";
import { Recording } from "./recording.js";
import { DEFAULT_FORMAT } from "./save.js";
import { addScripts, canHoldScripts, Scripts } from "./scripts.js";
import { StackOverflow } from "./stack-overflow.js";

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

export class Bridge extends CoreBridge {
  /** Whether the recording has its end record. */
  finished = false;
  /** Whether `finish` is sure to be called, and so is left to take the one "exit" mark. */
  defersExitMark = false;
  /** Milliseconds between automatic snapshots, or 0. */
  interval = 0;
  /** Whether the app has aborted. The recording says why, so the error that follows adds nothing. */
  hasAborted = false;
  /**
   * Writes the file of EMHEAP_OUT, if it has not been written. Returns false if that has failed.
   * @type {(() => boolean) | undefined}
   */
  writeExitFile;

  /** @param {import("./types.js").Host} host */
  constructor(host) {
    super(host);
    this.maker = captureMaker(host);
    this.recording = new Recording((pair) => this.commands.mergeSnapshots(pair));
    this.stackOverflow = new StackOverflow(this);
    this.gauges = new Gauges(host.probes);
    this.scripts = new Scripts();
    this.imports = importsOf(this);
    this.api = apiOf(this);
    this.number = host.isThread ? 0 : register(this.api, host);
  }

  start() {
    const { settings } = this.host;
    super.start();
    if (settings.banner) showBanner(this);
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

  expectOverflowAbort() {
    this.stackOverflow.isAborting = true;
  }

  /** @param {string} label */
  markIfRecording(label) {
    if (label !== "exit" || !this.defersExitMark) this.commands.mark(label);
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

  /** @param {import("./relay.js").Relayed} message */
  receive(message) {
    super.receive(message);
    const { overflow, abort, path, snapshotTaken } = message;
    if (overflow) this.stackOverflow.record(overflow);
    if (abort && !abort.isOutOfMemory && !this.hasAborted)
      this.gauges.note(["failure", `the app aborted${abort.reason}`]);
    if (abort) this.hasAborted = true;
    if (path) this.save(path);
    if (snapshotTaken) {
      if (this.host.settings.hasThreads) this.commands.run(C.EMHEAP_COMMAND_FLUSH_SPOOL);
      this.recording.commit();
    }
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
