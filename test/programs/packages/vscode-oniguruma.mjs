import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import oniguruma from "vscode-oniguruma";

const path = createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm");
await oniguruma.loadWASM(readFileSync(path));

export default function act(isMended) {
  const scanner = new oniguruma.OnigScanner(["[a-z]+(?=\\d)", "\\d{2,}"]); // leak
  scanner.findNextMatchSync("emheap 2048", 0);
  if (isMended) scanner.dispose();
}
