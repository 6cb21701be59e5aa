// Derives from the C headers all that JavaScript must agree on with C, so that it is written once.
//
//     dist/definitions.js       each EMHEAP_ enum constant, under its C name; the field names of each
//                               `struct emheap_…`; the strings of each array EMHEAP_…_NAMES; and the
//                               type of the bridge's imports
//     dist/imports-library.js   the Emscripten JS library that forwards each import to the bridge
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { emcc } from "./emcc.js";
import { DIST, INCLUDE_FLAGS, ROOT } from "./sources.js";

// JavaScript can use what these headers define, and what the headers that they include define.
const HEADERS = [
  "include/emheap.h",
  "src/import/json_host.h",
  "src/model/call_context.h",
  "src/query/merge.h",
  "src/query/protocol.h",
  "src/recording/symbols_format.h",
  "src/runtime/host/commands.h",
  "src/runtime/host/imports.h",
];

const IMPORT_PREFIX = "emheap_js_";
const NOTICE = "// Made from the C headers by scripts/build/definitions.js. Do not edit.";

/**
 * A node of clang's syntax tree.
 * @typedef {object} Node
 * @property {string} kind
 * @property {string} [name]
 * @property {string} [value]
 * @property {{qualType: string}} type
 * @property {Node[]} [inner]
 */

/**
 * A function that C imports. The types are C's.
 * @typedef {{name: string, result: string, parameters: {name: string, type: string}[]}} Import
 */

/** @returns {Promise<Node>} */
async function parseHeaders() {
  const [first, ...others] = HEADERS.map((header) => join(ROOT, header));
  const inputs = ["-xc", first, ...others.flatMap((header) => ["-include", header])];
  const flags = ["-fsyntax-only", "-Xclang", "-ast-dump=json", ...INCLUDE_FLAGS];
  return JSON.parse(await emcc([...flags, ...inputs]));
}

/**
 * @param {Node} node
 * @param {string} kind
 */
const childrenOf = (node, kind) => (node.inner ?? []).filter((child) => child.kind === kind);

/**
 * The value that an enum constant is given, if it is given one.
 * @param {Node} node
 * @returns {string | undefined}
 */
const givenValue = (node) =>
  node.kind === "ConstantExpr" ? node.value : node.inner?.map(givenValue).find(Boolean);

/** @param {Node} unit */
function constantsOf(unit) {
  return childrenOf(unit, "EnumDecl").flatMap((declaration) => {
    let value = -1;
    return childrenOf(declaration, "EnumConstantDecl").flatMap((constant) => {
      value = Number(givenValue(constant) ?? value + 1);
      return constant.name?.startsWith("EMHEAP_")
        ? `export const ${constant.name} = ${value};`
        : [];
    });
  });
}

/** @param {Node} unit */
function fieldListsOf(unit) {
  return childrenOf(unit, "RecordDecl").flatMap((struct) => {
    const fields = childrenOf(struct, "FieldDecl").map((field) => field.name);
    return struct.name?.startsWith("emheap_") && fields.length > 0
      ? `export const ${struct.name.toUpperCase()}_FIELDS = /** @type {const} */ (${JSON.stringify(fields)});`
      : [];
  });
}

/**
 * The source text of each string literal in a node. JavaScript reads a plain C literal the same way.
 * @param {Node} node
 * @returns {string[]}
 */
const literalsIn = (node) =>
  node.kind === "StringLiteral" ? [String(node.value)] : (node.inner ?? []).flatMap(literalsIn);

/** @param {Node} unit */
function nameListsOf(unit) {
  return childrenOf(unit, "VarDecl")
    .filter(({ name }) => /^EMHEAP_\w+_NAMES$/.test(name ?? ""))
    .map((array) => {
      const names = literalsIn(array);
      if (!array.type.qualType.endsWith(`[${names.length}]`))
        throw new Error(`${array.name} must have a name for each value of its enum`);
      return `export const ${array.name} = /** @type {const} */ ([${names}]);`;
    });
}

/**
 * @param {Node} unit
 * @returns {Import[]}
 */
function importsOf(unit) {
  return childrenOf(unit, "FunctionDecl")
    .filter(({ name }) => name?.startsWith(IMPORT_PREFIX))
    .map((declaration) => ({
      name: String(declaration.name).slice(IMPORT_PREFIX.length),
      result: declaration.type.qualType.split("(")[0].trim(),
      parameters: childrenOf(declaration, "ParmVarDecl").map(({ name, type }) => ({
        name: `${name}_`, // A C name may be a keyword of JavaScript.
        type: type.qualType,
      })),
    }));
}

/** @param {string} type */
const isText = (type) => type === "const char *";

/**
 * The type's letter in an Emscripten signature. "p" follows the width of a pointer.
 * @param {string} type
 */
function signatureLetter(type) {
  if (type.endsWith("*") || type === "size_t" || type === "uintptr_t") return "p";
  if (["int", "uint32_t", "bool"].includes(type) || type.startsWith("emheap_")) return "i";
  if (type === "double") return "d";
  if (type === "void") return "v";
  throw new Error(`an import cannot use the type ${type}`);
}

/** @param {Import} declaration */
function libraryEntry({ name, result, parameters }) {
  const types = [result, ...parameters.map(({ type }) => type)];
  const dependencies = ["$emheapImports", ...(types.some(isText) ? ["$UTF8ToString"] : [])];
  const values = parameters.map(({ name, type }) =>
    isText(type) ? `UTF8ToString(${name})` : name,
  );
  const call = `emheapImports?.["${name}"](${values})${result === "void" ? "" : " ?? 0"}`;
  return [
    `  ${IMPORT_PREFIX}${name}__sig: "${types.map(signatureLetter).join("")}",`,
    `  ${IMPORT_PREFIX}${name}__deps: ${JSON.stringify(dependencies)},`,
    `  ${IMPORT_PREFIX}${name}: (${parameters.map(({ name }) => name)}) => ${call},`,
  ];
}

/** @param {Import} declaration */
function typeEntry({ name, result, parameters }) {
  const list = parameters.map(({ name, type }) => `${name}: ${isText(type) ? "string" : "number"}`);
  const returns = result === "void" ? "unknown" : "number | boolean";
  return ` * @property {(${list.join(", ")}) => ${returns}} ${name}`;
}

/**
 * For a caller that is not Emscripten's library. No import has more than one text.
 * @param {Import[]} imports
 */
function textPositionsOf(imports) {
  const positions = imports
    .map(({ name, parameters }) => [name, parameters.findIndex(({ type }) => isText(type))])
    .filter(([, position]) => position !== -1);
  return [
    "/** @type {Record<string, number | undefined>} which parameter of an import is a C string */",
    `export const TEXT_POSITIONS = ${JSON.stringify(Object.fromEntries(positions))};`,
  ];
}

export async function buildDefinitions() {
  const unit = await parseHeaders();
  const imports = importsOf(unit);
  /** @type {(name: string, lines: string[]) => void} */
  const write = (name, lines) => writeFileSync(join(DIST, name), [NOTICE, ...lines, ""].join("\n"));
  write("imports-library.js", ["addToLibrary({", ...imports.flatMap(libraryEntry), "});"]);
  write("definitions.js", [
    ...constantsOf(unit),
    ...fieldListsOf(unit),
    ...nameListsOf(unit),
    ...textPositionsOf(imports),
    "/**",
    " * @typedef {object} Imports",
    ...imports.map(typeEntry),
    " */",
  ]);
}
