// The bridge between one instance's C code and the page or process around it. Each of an app's
// threads has its own.
import { apiOf } from "./api.js";
import { showBanner } from "./banner.js";
import { Commands } from "./commands.js";
import { connectConsole, warnOnError } from "./console.js";
import { Events } from "./events.js";
import { writeAtExit } from "./exit-file.js";
import { register } from "./globals.js";
import { markEdge } from "./glue.js";
import { importsOf } from "./imports.js";
import { OutOfMemory } from "./out-of-memory.js";
import { sendToPage } from "./page-channel.js";
import { Recording } from "./recording.js";
import { Relay } from "./relay.js";
import { download, writeWholeFile } from "./save.js";

/**
 * The timer keeps neither the instance nor the process alive.
 * @param {WeakRef<Bridge>} reference
 * @param {number} milliseconds
 */
function startTimer(reference, milliseconds) {
  const timer = setInterval(() => {
    const bridge = reference.deref();
    if (!bridge || bridge.ended || bridge.interval !== milliseconds) clearInterval(timer);
    else warnOnError(() => bridge.commands.tell("lookAround"));
  }, milliseconds);
  timer.unref?.();
}

export class Bridge {
  static markEdge = markEdge;

  started = false;
  /** Whether the app has exited or aborted. */
  ended = false;
  finished = false;
  canWalkHeap = true;
  interval = 0;
  limit = 0;
  events = new Events();
  /** @type {import("./types.js").TableMemory | undefined} */
  memory;

  /** @param {import("./types.js").Host} host */
  constructor(host) {
    connectConsole(host);
    this.host = host;
    this.commands = new Commands(host);
    this.recording = new Recording((pair) => this.commands.merge(pair));
    this.relay = new Relay(this);
    this.outOfMemory = new OutOfMemory(this);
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
    if (this.limit > 0) this.commands.tell("setLimit", this.limit);
    this.setInterval(settings.interval);
    warnOnError(() => Reflect.get(globalThis, Symbol.for("emheap.agent"))?.attach(this.api));
  }

  /** @param {number} milliseconds */
  setInterval(milliseconds) {
    if (milliseconds === this.interval) return;
    this.interval = milliseconds;
    this.commands.tell("setInterval", milliseconds);
    if (milliseconds > 0) startTimer(new WeakRef(this), milliseconds);
  }

  /** @param {boolean} heapIsSound */
  end(heapIsSound) {
    if (this.ended || !this.started) return;
    this.ended = true;
    // A thread that is terminated may take the allocator's lock with it.
    this.canWalkHeap = heapIsSound && !this.host.settings.hasThreads;
    warnOnError(() => this.commands.tell("mark", "exit"));
  }

  /**
   * Closes the recording for those who tap it.
   * @param {boolean} [withGraph]
   */
  finish(withGraph) {
    if (this.finished) return;
    this.finished = true;
    if (withGraph && this.host.settings.sample === 0) this.commands.tell("markWithGraph", "exit");
    else if (!this.ended) this.commands.tell("mark", "exit");
    this.ended = true;
    this.commands.tell("setInterval", 0);
    this.commands.tell("endRecording");
    this.recording.settle();
  }

  /**
   * On the main thread, at once. From another, when the main thread is free.
   * @param {import("./relay.js").Relayed} message
   */
  toMainThread(message) {
    if (this.host.isThread) this.relay.send(message);
    else this.receive(message);
  }

  /** @param {import("./relay.js").Relayed} message */
  receive({ report, event, file, path, spooled }) {
    if (report) this.outOfMemory.announce(report);
    if (event) this.events.fire(event);
    if (file) (typeof document === "undefined" ? sendToPage : download)(file);
    if (path) this.save(path);
    if (spooled) {
      if (this.host.settings.hasThreads) this.commands.tell("fetchSpool");
      this.recording.settle();
    }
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
    if (this.host.isThread && ["recording", "perfetto", "heapsnapshot"].includes(format)) {
      this.toMainThread({ path });
    } else if (this.host.node) {
      writeWholeFile(this.host.node, path, (sink) => this.commands.exportTo(format, sink));
    } else {
      const name = path.replace(/^.*[\\/]/, "");
      this.toMainThread({ file: { name, bytes: this.commands.exportBytes(format) } });
    }
  }
}
