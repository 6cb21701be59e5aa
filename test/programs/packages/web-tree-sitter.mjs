import { createRequire } from "node:module";
import { Language, Parser } from "web-tree-sitter";

await Parser.init();
const grammar = createRequire(import.meta.url).resolve("tree-sitter-json/tree-sitter-json.wasm");
const parser = new Parser().setLanguage(await Language.load(grammar));
const source = JSON.stringify(Array.from({ length: 50 }, (_, id) => ({ id, tags: ["a", "b"] })));
const trees = [];

export default function act(isMended) {
  parser.parse(source).delete();
  trees.push(parser.parse(source)); // leak
  if (isMended) trees.pop().delete();
}
