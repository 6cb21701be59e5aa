// @playwright/test refuses to be loaded from two places. So a project gets the copy that the package
// under test finds.
import { symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { PACKAGE } from "./emheap.js";

const { resolve } = createRequire(join(PACKAGE, "package.json"));

export const PLAYWRIGHT_RUNNER = resolve("@playwright/test/cli");

export function addPlaywright(project) {
  const scope = dirname(dirname(resolve("@playwright/test/package.json")));
  symlinkSync(scope, join(project, "node_modules/@playwright"));
}
