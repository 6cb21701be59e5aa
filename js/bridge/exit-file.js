// EMHEAP_OUT: under Node, the profile is written when the process ends, however that comes about.
import { messageOf, warn } from "./console.js";

const BAD_INPUT = 2;

/**
 * A path that cannot work ends the process now, not after a long run.
 * @param {import("./bridge.js").Bridge} bridge
 */
export function writeAtExit(bridge) {
  const { fs } = bridge.host;
  const wanted = fs && process.env.EMHEAP_OUT;
  if (!wanted) return;
  const isAbsolute = /^([a-z]:)?[\\/]/i.test(wanted);
  let path = isAbsolute ? wanted : `${process.cwd()}/${wanted}`;
  try {
    const extension = bridge.commands.extensionOf(bridge.commands.formatOf(wanted));
    if (bridge.number > 1) {
      path = `${path.slice(0, -extension.length)}-${bridge.number}${path.slice(-extension.length)}`;
    }
    const folder = path.replace(/[^\\/]*$/, "");
    if (!fs.existsSync(folder)) throw new Error(`There is no folder ${folder}. Create it first.`);
  } catch (error) {
    warn(`EMHEAP_OUT: ${messageOf(error)}`);
    process.exit(BAD_INPUT);
  }
  process.on("exit", () => {
    try {
      bridge.save(path);
    } catch (error) {
      warn(`EMHEAP_OUT: ${messageOf(error)}`);
      process.exitCode ||= BAD_INPUT;
    }
  });
}
