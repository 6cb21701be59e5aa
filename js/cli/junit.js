// Verdicts as JUnit XML: a test suite for each file, and a test case for each check.
import { describeCauses } from "../analysis/describe.js";
import { printable } from "../bridge/printable.js";

/** A depth that no stack reaches. Unlike 0, it keeps libraries folded. */
const WHOLE_STACKS = Number.POSITIVE_INFINITY;

/** @param {string} text */
function asXml(text) {
  return printable(text)
    .replace(/[<>&"']/g, (c) => `&#${c.charCodeAt(0)};`)
    .replace(/[\ufffe\uffff]/g, "\ufffd");
}

/** @typedef {{name: string, outcome: "passed" | "failure" | "error" | "skipped", lines: string[]}} Case */

/** @param {Case[]} cases */
function countsOf(cases) {
  /** @param {Case["outcome"]} wanted */
  const count = (wanted) => cases.filter(({ outcome }) => outcome === wanted).length;
  return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}"`;
}

/** @param {Case} testCase */
function caseToXml({ name, outcome, lines }) {
  const details = lines.map(asXml).join("\n");
  const body =
    outcome === "passed"
      ? `<system-out>${details}</system-out>`
      : `<${outcome} message="${asXml(lines[0])}">${details}</${outcome}>`;
  return `    <testcase classname="emheap" name="${name}">${body}</testcase>`;
}

/** @param {{name: string, cases: Case[], warnings: string[]}[]} suites */
function toXml(suites) {
  const parts = suites.map(
    ({ name, cases, warnings }) => `  <testsuite name="${asXml(name)}" ${countsOf(cases)}>
${cases.map(caseToXml).join("\n")}
    <system-err>${warnings.map(asXml).join("\n")}</system-err>
  </testsuite>`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${countsOf(suites.flatMap(({ cases }) => cases))}>
${parts.join("\n")}
</testsuites>
`;
}

/** @param {import("../analysis/check-runs.js").FileResult[]} results */
export function toJunit(results) {
  return toXml(
    results.map(({ file, verdict, error, warnings }) => ({
      name: file,
      warnings,
      cases: verdict?.checks.map((check) => ({
        name: check.name,
        outcome: check.passed ? "passed" : "failure",
        lines: [check.message, ...describeCauses(check, verdict.checks, { depth: WHOLE_STACKS })],
      })) ?? [{ name: "check", outcome: "skipped", lines: [String(error?.message)] }],
    })),
  );
}

/** @param {string} message why nothing could be judged */
export const errorToJunit = (message) =>
  toXml([
    {
      name: "emheap",
      cases: [{ name: "check", outcome: "error", lines: [message] }],
      warnings: [],
    },
  ]);
