// How frames are printed, and that filters and suppressions match them as printed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { describeStack } from "../../js/analysis/describe.js";
import { describeFrame, shortName } from "../../js/analysis/frame-text.js";
import { isLibrary } from "../../js/analysis/library.js";
import { matchesFrame, parseFilter, suppressionFor } from "../../js/analysis/patterns.js";
import { parseLibrary, parseSuppressions } from "../../js/analysis/suppressions.js";

const STRING =
  "std::__2::basic_string<char, std::__2::char_traits<char>, std::__2::allocator<char>>";
const VECTOR = `std::__2::vector<${STRING}, std::__2::allocator<${STRING}>>`;
const wasm = (name, file, line) => ({ name, kind: "wasm", file, line });
const library = (name) => ({ name, kind: "library" });

test("a printed name has no template noise", () => {
  for (const [name, printed] of [
    [
      `${VECTOR}::push_back[abi:ne190106](${STRING}&&)`,
      "std::vector<std::string>::push_back(std::string&&)",
    ],
    [
      "std::__2::map<int, int, std::__2::less<int>, std::__2::allocator<std::__2::pair<int const, int>>>::clear()",
      "std::map<int, int>::clear()",
    ],
    ["unsigned int* app::make<unsigned int>(int)", "app::make<unsigned int>(int)"],
    ["nlohmann::json_abi_v3_11_2::detail::parse()", "nlohmann::detail::parse()"],
    ["grow(int, std::__2::allocator<int>&)", "grow(int, std::allocator<int>&)"],
    ...[
      "operator new[](unsigned long)",
      "A::operator<(A const&) const",
      "new Preview",
      "(anonymous namespace)::f(B<int>)",
    ].map((name) => [name, name]),
  ])
    assert.equal(shortName(name), printed);
});

test("a printed stack folds invokers and libraries, unless its depth is 0", () => {
  const frames = [
    { name: "malloc", kind: "allocator" },
    wasm("inflate", "/emsdk/cache/sysroot/include/zlib.h", 1),
    library(`${VECTOR}::reserve(unsigned long)`),
    wasm("load()", "/app/scene.cpp", 12),
    library("emscripten::internal::Invoker<void>::invoke(void (*)())"),
    { name: "commit", kind: "script", file: "/app/node_modules/ui/a.js", line: 5 },
    { name: "render", kind: "script", file: "C:\\app\\node_modules\\ui\\b.js", line: 6 },
    { name: "show", kind: "script", file: "/app/my_node_modules/page.js", line: 7 },
  ];
  assert.deepEqual(frames.map(isLibrary), [false, true, true, false, true, true, true, false]);
  assert.deepEqual(describeStack(frames, 12), [
    "malloc",
    "std::vector<std::string>::reserve(unsigned long)",
    "load() (scene.cpp:12)",
    "render (b.js:6)",
    "show (page.js:7)",
  ]);
  assert.deepEqual(describeStack(frames, 1), ["malloc", "…", "show (page.js:7)"]);
  assert.equal(describeStack(frames, 0).length, frames.length);
});

test("a filter or a suppression matches what is printed", () => {
  const frames = [
    wasm(`Scene::add(${VECTOR} const&, char const**)`, "/app/scene.cpp", 12),
    wasm("Scene::operator++()", "/app/scene.cpp", 120),
    { name: "operator new[](unsigned long)", kind: "allocator" },
  ];
  const matched = (pattern) =>
    frames.flatMap((frame, i) => (matchesFrame(pattern, frame) ? i : []));
  for (const [text, expected] of [
    ["std::vector", [0]],
    ["std::__2::vector", [0]],
    ["std::vector<std::string> const&", [0]],
    ["char const**", [0]],
    ["scene.cpp:12", [0]],
    ["app/scene.cpp:120", [1]],
    ["Scene::operator++() (scene.cpp:120)", [1]],
    ["operator new[](unsigned long)", [2]],
    ["scene.cpp$", [0, 1]],
    ["12", []],
  ]) {
    assert.deepEqual(matched(parseFilter(text)), expected, text);
    assert.deepEqual(matched(parseLibrary(text, "test")), expected, text);
  }
  assert.deepEqual(matched(parseFilter("cpp:1\\d\\d|new")), [1, 2]);
  for (const [i, frame] of frames.entries())
    assert.deepEqual(matched(parseSuppressions(suppressionFor(frame), "test")[0]), [i]);
  assert.throws(() => parseFilter("a|("), SyntaxError);
  assert.throws(() => parseLibrary(" ", "--library"), /--library needs a pattern/);
});

test("an inline script's frame names its page, even if that ends in a slash", () => {
  for (const [file, printed] of [
    ["/", "onClick (/:7)"],
    ["/apps/editor/", "onClick (editor/:7)"],
  ]) {
    const frame = { name: "onClick", kind: "script", file, line: 7 };
    assert.equal(describeFrame(frame, false), printed);
    assert.ok(matchesFrame(parseFilter(printed), frame));
  }
});
