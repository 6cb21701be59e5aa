// The entry of the bridge's bundle. library.js finds the class under this key, which the link flag
// makes from the bundle's hash so that apps linked by different releases can share a page.
import { Bridge } from "./bridge.js";

Reflect.set(globalThis, Symbol.for(EMHEAP_BRIDGE_KEY), Bridge);
