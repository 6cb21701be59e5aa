// The bridge between one instance's C code and the page or process around it.
import { showBanner } from "./banner.js";
import { CommandError, Commands, Status } from "./commands.js";
import { inform, messageOf, warn } from "./console.js";
import { readCounters } from "./counters.js";
import { EngineStack } from "./engine.js";
import { writeAtExit } from "./exit-file.js";
import { register } from "./globals.js";
import { encodeText } from "./memory.js";
import { download, snapshotName, writeWholeFile } from "./save.js";

const DEFAULT_FORMAT = "speedscope";

export class Bridge {
  /** @param {import("./types.js").Host} host */
  constructor(host) {
    this.host = host;
    this.commands = new Commands(host);
    this.engine = new EngineStack();
    this.started = false;
    /** @type {import("./types.js").Api} */
    this.api = {
      downloadSnapshot: (format) => {
        const name = snapshotName(this.commands.extensionOf(format ?? DEFAULT_FORMAT));
        this.save(name);
        if (host.settings.banner) inform(host, `Saved ${name}`);
        return name;
      },
      exportSnapshot: (format) => this.commands.exportBytes(format ?? DEFAULT_FORMAT),
      getSnapshotJson: () => JSON.stringify(readCounters(this.commands, this.started)),
    };
    this.number = register(this.api, host.settings);
  }

  /**
   * A file under Node, and a download in a page.
   * @param {string} path
   */
  save(path) {
    const format = this.commands.formatOf(path);
    if (this.host.fs) {
      writeWholeFile(this.host.fs, path, (sink) => this.commands.exportTo(format, sink));
    } else if (typeof document !== "undefined") {
      download(path.replace(/^.*[\\/]/, ""), this.commands.exportBytes(format));
    } else {
      throw new Error("A worker cannot download. Send exportSnapshot()'s bytes to the page.");
    }
  }

  /** The imports of src/track/js.h, without their prefix. */
  imports = {
    option: (/** @type {number} */ index) => {
      const { stacks, budget, reserve } = this.host.settings;
      return [Number(stacks === "verify"), budget, reserve][index];
    },
    started: () => {
      this.started = true;
      if (this.host.settings.banner)
        showBanner(this.host, readCounters(this.commands, true).stacks);
      writeAtExit(this);
    },
    warn,
    write: (/** @type {string} */ path) => {
      try {
        this.save(path);
        return Status.ok;
      } catch (error) {
        warn(`emheap_write: ${messageOf(error)}`);
        return error instanceof CommandError ? error.status : Status.writeFailed;
      }
    },
    argument: (/** @type {number} */ to, /** @type {number} */ capacity) =>
      this.commands.giveArgument(this.host.view(to, capacity)),
    output: (/** @type {number} */ bytes, /** @type {number} */ size) =>
      this.commands.takeOutput(this.host.view(bytes, size)),
    capture: (/** @type {number} */ limit) => this.engine.capture(limit >>> 0),
    frame_offset: (/** @type {number} */ index) => this.engine.offsetOf(index),
    frame_name: (
      /** @type {number} */ index,
      /** @type {number} */ to,
      /** @type {number} */ size,
    ) => encodeText(this.host.view(to, size), this.engine.nameOf(index)),
  };
}
