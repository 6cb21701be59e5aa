// The bridge of features=minimal: the core, and no more than it takes to save a pprof file.
// src/model/features.h is the same for C.
import { warn } from "./console.js";
import { coreApiOf } from "./core-api.js";
import { CoreBridge } from "./core-bridge.js";
import { coreImportsOf } from "./core-imports.js";
import { EngineStack, engineStackImports } from "./engine-stack.js";
import { addInstance, registryAt } from "./namespace.js";
import { snapshotName } from "./save.js";

const FORMAT = "pprof";

/** @param {string} what */
const leftOut = (what) => `This build leaves out ${what}. Link with features=all.`;

/** @param {string} call */
const rejectionOf = (call) => () => Promise.reject(new Error(leftOut(call)));

export class MinimalBridge extends CoreBridge {
  /** @param {import("./types.js").Host} host */
  constructor(host) {
    super(host);
    this.imports = {
      ...coreImportsOf(this, {}),
      ...engineStackImports(host, new EngineStack(host.settings)),
    };
    /** @type {import("../api.js").Emheap} */
    this.api = {
      ...coreApiOf(this, FORMAT),
      downloadSnapshot: (format) => {
        const name = snapshotName(this.commands.extensionOf(format ?? FORMAT));
        this.save(name);
        return name;
      },
      collectPerfCounters: rejectionOf("collectPerfCounters"),
      collectCpuSamples: rejectionOf("collectCpuSamples"),
    };
    // A registry of its own, because the hotkey and `emheap run` need a recording of each instance.
    if (!host.isThread)
      addInstance(registryAt(Symbol.for("emheap.minimal-instances")), this.api, host.settings);
  }

  start() {
    super.start();
    if (Symbol.for("emheap.agent") in globalThis || (this.host.node && process.env.EMHEAP_OUT))
      warn(leftOut("what EMHEAP_OUT and `emheap run` need"));
  }

  /**
   * Exports to a file under Node, and as a download elsewhere.
   * @param {string} path
   */
  save(path) {
    const bytes = this.commands.exportBytes(this.commands.formatOf(path));
    if (this.host.node) this.host.node.fs.writeFileSync(path, bytes);
    else this.toMainThread({ file: { name: path.replace(/^.*[\\/]/, ""), bytes } });
  }
}
