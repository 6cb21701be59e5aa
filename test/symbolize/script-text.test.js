import assert from "node:assert/strict";
import { test } from "node:test";
import { ScriptText } from "../../js/symbolize/script-text.js";

test("the function around a call has the name that its source gives it", () => {
  const vue =
    '<template><a>é</a></template>\n<script setup lang="ts">\nfunction go(a: A) { X() }\n</script>';
  for (const [file, text, expected] of [
    ["a.ts", "export default () => X()", "(anonymous)"],
    ["a.ts", "class A { constructor(@Inject() private a: B) { X() } }", "A"],
    ["a.ts", "@Component({}) export class A { @Input() set size(v: number) { X() } }", "set size"],
    ["a.ts", "const A = class _A { field = X() }", "A"],
    ["a.ts", "const f: Fn<number> = (async (a) => <any>X()) as F", "f"],
    ["a.ts", "const doubled = items.map((item) => X(item))", "(anonymous)"],
    ["a.tsx", "function App() { return <div>{X()}</div> }", "App"],
    ["a.tsx", "const App = () => <div onClick={() => X()} />", "(anonymous)"],
    ["a.vue", vue, "go"],
    ["a.js", "a.b.c = function () { X() }", "c"],
    ["a.js", "a[b] = () => X()", "(anonymous)"],
    ["a.js", "a instanceof function () { X() }", "(anonymous)"],
    ["a.js", "function g(callback = () => X()) {}", "callback"],
    ["a.js", "if (a) return;\r\nawait 1;\r\nconst café = () => X()", "café"],
    ["a.coffee", "f = -> X()", undefined],
  ]) {
    const lines = text.slice(0, text.indexOf("X(")).split("\n");
    const found = new ScriptText(text, file).functionAt(lines.length - 1, lines.at(-1).length);
    assert.equal(found && found.prefix + found.name, expected, text);
  }
});
