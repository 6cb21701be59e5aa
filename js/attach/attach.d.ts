// Importing "emheap/attach" profiles each Emscripten module that is compiled afterwards, and was not
// linked with emheap. Import it before the package that loads the module.
import type { Emheap } from "../api.js";

declare global {
  /** Undefined until a module has been attached. */
  var emheap: Emheap | undefined;
}
