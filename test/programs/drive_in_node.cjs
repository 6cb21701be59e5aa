// drive_in_node.cjs APP HOW: prints what matrix_driver.js returns.
const { readFile } = require("node:fs/promises");

require("./matrix_driver.js");
const [script, how] = process.argv.slice(2);
const fetchWasm = () => readFile(script.replace(/\.m?js$/, ".wasm"));
import(script)
  .then((module) => drive(module.default, { how, fetchWasm }))
  .then((result) => process.stdout.write(JSON.stringify(result), () => process.exit(0)));
