// As main.js, for the bundle of features=minimal.
import { MinimalBridge } from "./minimal-bridge.js";

Reflect.set(globalThis, Symbol.for(EMHEAP_BRIDGE_KEY), MinimalBridge);
