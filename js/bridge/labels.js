// setLabels() of the public API. The rules are those of the profile servers, which would otherwise
// refuse each upload.
import { EMHEAP_LONGEST_LABELS } from "../../dist/definitions.js";

const MOST_LABELS = 20;

/**
 * Returns the labels with the changes made, as src/model/origin.h has them. Throws if any is wrong.
 * @param {string} labels
 * @param {unknown} changes
 */
export function changeLabels(labels, changes) {
  if (Object(changes) !== changes) throw new TypeError("setLabels() takes {name: value}.");
  let lines = labels.split("\n").filter(Boolean);
  for (const [name, value] of Object.entries(Object(changes))) {
    if (!/^(?!__|thread$)[A-Za-z_]\w*$/.test(name))
      throw new TypeError(
        `A label cannot be "${name}". Use letters, digits and _, but not "thread".`,
      );
    lines = lines.filter((line) => !line.startsWith(`${name}=`));
    const text = String(value ?? "").replace(/[\0\n]/g, " ");
    if (text) lines.push(`${name}=${text}`);
  }
  const result = lines.map((line) => `${line}\n`).join("");
  if (lines.length > MOST_LABELS || new TextEncoder().encode(result).length > EMHEAP_LONGEST_LABELS)
    throw new RangeError(
      `The limit is ${MOST_LABELS} labels, of ${EMHEAP_LONGEST_LABELS} bytes in all.`,
    );
  return result;
}
