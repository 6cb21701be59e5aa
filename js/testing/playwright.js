// The entry point "emheap/playwright". playwright.d.ts describes it for users.
import { exitUnlessInstalled } from "../install/check.js";

exitUnlessInstalled();

/**
 * The import is not at the top level, because a module that awaits there cannot be `require`d.
 * @type {typeof import("./playwright.d.ts").expectNoLeak}
 */
export async function expectNoLeak(page, action, options) {
  return (await import("./playwright-page.js")).expectNoLeak(page, action, options);
}
