// The bridge between one instance's C code and the page or process around it. Each of an app's
// threads has its own.
import { showBanner } from "./banner.js";
import { Commands } from "./commands.js";
import { connectConsole, inform } from "./console.js";
import { readCounters } from "./counters.js";
import { writeAtExit } from "./exit-file.js";
import { register } from "./globals.js";
import { markEdge } from "./glue.js";
import { importsOf } from "./imports.js";
import { OutOfMemory } from "./out-of-memory.js";
import { sendToPage } from "./page-channel.js";
import { Relay } from "./relay.js";
import { download, snapshotName, writeWholeFile } from "./save.js";

const DEFAULT_FORMAT = "speedscope";

export class Bridge {
  static markEdge = markEdge;

  /** @param {import("./types.js").Host} host */
  constructor(host) {
    connectConsole(host);
    this.host = host;
    this.started = false;
    this.commands = new Commands(host);
    this.relay = new Relay(this);
    this.outOfMemory = new OutOfMemory(this);
    this.imports = importsOf(this);
    /** @type {import("./types.js").Api} */
    this.api = {
      downloadSnapshot: (format) => {
        const name = snapshotName(this.commands.extensionOf(format ?? DEFAULT_FORMAT));
        this.save(name);
        const inWorker = !host.node && typeof document === "undefined";
        const done = inWorker
          ? `Sent ${name} to the page, which must import "emheap/page".`
          : `Saved ${name}`;
        if (host.settings.banner) inform(done);
        return name;
      },
      exportSnapshot: (format) => this.commands.exportBytes(format ?? DEFAULT_FORMAT),
      getSnapshotJson: () =>
        JSON.stringify(readCounters(this.commands, this.started || host.isThread)),
      on: (type, listener) => {
        if (type !== "out-of-memory" || typeof listener !== "function") {
          throw new TypeError('on() takes the event "out-of-memory" and a function.');
        }
        const { listeners } = this.outOfMemory;
        listeners.add(listener);
        return () => void listeners.delete(listener);
      },
    };
    this.number = host.isThread ? 0 : register(this.api, host);
  }

  /** Runs on the main thread, before the app's constructors. */
  start() {
    this.started = true;
    if (this.host.settings.banner) showBanner(this);
    if (this.host.settings.hasThreads) {
      this.relay.listen(({ report, file }) => {
        if (report) this.outOfMemory.announce(report);
        if (file) this.deliver(file);
      });
    }
    writeAtExit(this);
  }

  /** Decided at the first call, before the memory can have grown. */
  tableMemory() {
    const { memory, imported } = this.host.settings;
    this.memory ??=
      imported && imported.initial !== this.host.memorySize() ? imported.otherwise : memory;
    return this.memory;
  }

  /**
   * A file under Node, and a download anywhere else.
   * @param {string} path
   */
  save(path) {
    const format = this.commands.formatOf(path);
    if (this.host.node) {
      writeWholeFile(this.host.node, path, (sink) => this.commands.exportTo(format, sink));
    } else {
      this.deliver({
        name: path.replace(/^.*[\\/]/, ""),
        bytes: this.commands.exportBytes(format),
      });
    }
  }

  /** @param {import("./types.js").SavedFile} file */
  deliver(file) {
    if (this.host.isThread) this.relay.send({ file });
    else if (typeof document === "undefined") sendToPage(file);
    else download(file);
  }
}
