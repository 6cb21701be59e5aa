// Carries events and files from an app's threads to its main thread, without blocking either.

/**
 * @typedef {object} Relayed
 * @property {import("../api.js").FailureReport} [report]
 * @property {boolean} [isRepeat] The report is of the same failure as the one before, which now aborts.
 * @property {import("./stack-overflow.js").Overflow} [overflow]
 * @property {{reason: string, isOutOfMemory: boolean}} [abort]
 * @property {import("./types.js").AnyEvent} [event]
 * @property {import("./types.js").SavedFile} [file]
 * @property {string} [path] to export to, in a format that needs the main thread
 * @property {boolean} [snapshotTaken] The recording has a new snapshot.
 * @property {boolean} [lockStalled] A thread is waiting for a lock, perhaps one that the main thread has left.
 */

export class Relay {
  /** @type {BroadcastChannel | undefined} */
  channel;
  /** Under Node, handles at once the messages that are waiting for the main thread. */
  drain = () => {};

  /** @param {import("./core-bridge.js").CoreBridge} bridge */
  constructor(bridge) {
    this.bridge = bridge;
  }

  /** Channels are shared by every tab of an origin, so the name has this instance's id. */
  open() {
    this.channel ??= new BroadcastChannel(`emheap:${this.bridge.commands.identity().instanceId}`);
    Reflect.get(this.channel, "unref")?.call(this.channel);
    return this.channel;
  }

  /** @param {Relayed} message */
  send(message) {
    if (typeof BroadcastChannel !== "undefined") this.open().postMessage(message);
  }

  /** @param {(message: Relayed) => void} receive */
  listen(receive) {
    const channel = this.open();
    channel.onmessage = (event) => receive(event.data);
    const { node } = this.bridge.host;
    if (!node) return;
    // A thread's abort ends the process, perhaps before its message has had its turn.
    const next = () => node.workers().receiveMessageOnPort(/** @type {any} */ (channel));
    this.drain = () => {
      for (let entry = next(); entry; entry = next()) receive(entry.message);
    };
    process.on("exit", this.drain);
  }
}
