// A verdict as JUnit XML: a test case for each check.
import { describeCauses } from "../analysis/describe.js";
import { printable } from "../bridge/printable.js";

/** @param {string} text */
function asXml(text) {
  return printable(text)
    .replace(/[<>&"']/g, (c) => `&#${c.charCodeAt(0)};`)
    .replace(/[\ufffe\uffff]/g, "\ufffd");
}

/**
 * @param {string} name
 * @param {import("../analysis/types.js").Verdict} verdict
 */
export function toJunit(name, { checks, warnings }) {
  const counts = `tests="${checks.length}" failures="${checks.filter((check) => !check.passed).length}" errors="0"`;
  const cases = checks.map((check) => {
    const details = [check.message, ...describeCauses(check, 0)].map(asXml).join("\n");
    const body = check.passed
      ? `<system-out>${details}</system-out>`
      : `<failure message="${asXml(check.message)}">${details}</failure>`;
    return `    <testcase classname="emheap" name="${check.name}">${body}</testcase>`;
  });
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${counts}>
  <testsuite name="${asXml(name)}" ${counts}>
${cases.join("\n")}
    <system-err>${warnings.map(asXml).join("\n")}</system-err>
  </testsuite>
</testsuites>
`;
}
