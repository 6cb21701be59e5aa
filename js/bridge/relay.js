// Carries reports and files from an app's threads to its main thread, without blocking either.

/** @typedef {{report?: import("./types.js").FailureReport, file?: import("./types.js").SavedFile}} Relayed */

export class Relay {
  /** @param {import("./bridge.js").Bridge} bridge */
  constructor(bridge) {
    this.bridge = bridge;
  }

  /** Channels are shared by every tab of an origin, so the name has this instance's token. */
  open() {
    this.channel ??= new BroadcastChannel(`emheap:${this.bridge.commands.identity().token}`);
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
    const next = () => node.workers.receiveMessageOnPort(/** @type {any} */ (channel));
    process.on("exit", () => {
      for (let entry = next(); entry; entry = next()) receive(entry.message);
    });
  }
}
