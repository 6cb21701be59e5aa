// JavaScript or TypeScript text, and which function a place in it belongs to. A source map cannot
// say that: it has only the names of the identifiers that were renamed.
import { libraries } from "./load-libraries.js";

/**
 * A node of Babel's syntax tree.
 * @typedef {{type: string, start: number, end: number, loc: {start: {line: number, column: number}}} & Record<string, any>} Node
 */

export const ANONYMOUS = "(anonymous)";

const FUNCTION = /^(Function(Declaration|Expression)|ArrowFunctionExpression|\w+Method)$/;
const FIELD = /^(Class\w*Property|StaticBlock)$/;
// What may stand between a function and the name that it is given, as in `f = (() => {}) as F`.
const TRANSPARENT = /^(TS\w+Expression|TSTypeAssertion|LogicalExpression|ConditionalExpression)$/;

// In a Vue or Svelte file: the text before, between and after the scripts.
const MARKUP = /(?:^|<\/script>).*?(?:<script\b(?:"[^"]*"|[^">])*>|$)/gs;

/**
 * Undefined for another language.
 * @param {string} text
 * @param {string} file
 * @returns {Node | undefined}
 */
function parse(text, file) {
  const isMarkup = /\.(vue|svelte|html?)$/i.test(file);
  const code = isMarkup ? text.replace(MARKUP, (markup) => markup.replace(/./g, " ")) : text;
  /** @type {import("@babel/parser").ParserPlugin[]} */
  const plugins = ["decorators", "decoratorAutoAccessors"];
  if (isMarkup || /\.[cm]?tsx?$/i.test(file)) plugins.push("typescript");
  if (!isMarkup && !/\.[cm]?ts$/i.test(file)) plugins.push("jsx");
  try {
    const options = { errorRecovery: true, attachComment: false, plugins };
    return /** @type {any} */ (libraries().parse(code, { ...options, sourceType: "unambiguous" }));
  } catch {
    return undefined;
  }
}

/**
 * The nodes that hold an offset, innermost first.
 * @param {Node} root
 * @param {number} offset
 */
function nodesAt(root, offset) {
  const nodes = [];
  for (let /** @type {Node | undefined} */ node = root; node; ) {
    nodes.push(node);
    node = Object.values(node)
      .flat()
      .find((child) => child?.type && child.start <= offset && offset < child.end);
  }
  return nodes.reverse();
}

/**
 * The identifier or the string that names a function or a class, by the language's rules.
 * @param {Node[]} nodes that node, and those around it
 * @returns {Node | undefined}
 */
function nameNodeOf([node, ...outer]) {
  if (node.kind === "constructor" || FIELD.test(node.type)) return nameNodeOf(outer.slice(1));
  // Compilers turn `class A {}` into `var A = class _A {}`.
  if (node.type === "ClassExpression") return givenName(node, outer) ?? node.id;
  return node.id ?? givenName(node, outer);
}

/**
 * The key of a method, or the variable or property that an expression is assigned to.
 * @param {Node} node
 * @param {Node[]} outer the nodes around it
 * @returns {Node | undefined}
 */
function givenName(node, outer) {
  const parent = node.key ? node : outer.find(({ type }) => !TRANSPARENT.test(type));
  const assigned = parent?.type.startsWith("Assignment") ? parent.left : parent?.init && parent.id;
  const target = parent?.key ?? assigned;
  const named = target?.type === "MemberExpression" ? target : parent;
  const name = target?.property ?? target;
  if (name?.type === "StringLiteral") return name;
  return !named?.computed && /^(Identifier|PrivateName)$/.test(name?.type) ? name : undefined;
}

export class ScriptText {
  /** @type {{root: Node | undefined} | undefined} */
  parsed;

  /**
   * @param {string} text
   * @param {string} file whose extension says which language it is in
   */
  constructor(text, file) {
    this.text = text;
    this.file = file;
    this.lineStarts = [0];
    for (const { index, 0: end } of text.matchAll(/\r\n|[\r\n\u2028\u2029]/g))
      this.lineStarts.push(index + end.length);
  }

  /**
   * With its line end. Empty past the last line. Here lines and columns count from 0.
   * @param {number} line
   */
  line(line) {
    return this.text.slice(this.lineStarts[line] ?? this.text.length, this.lineStarts[line + 1]);
  }

  /**
   * Whether a token can start at a place.
   * @param {number} line
   * @param {number} column
   */
  isBoundary(line, column) {
    const text = this.line(line);
    const isInWord = column > 0 && /^[\w$]{2}$/.test(text.slice(column - 1, column + 1));
    return line < this.lineStarts.length && column <= text.length && !isInWord;
  }

  /**
   * The function that runs the code at a place, and where its name is. Undefined if the text cannot
   * be parsed.
   * @param {number} line
   * @param {number} column
   * @returns {{prefix: string, name: string, line?: number, column?: number} | undefined}
   */
  functionAt(line, column) {
    this.parsed ??= { root: parse(this.text, this.file) };
    if (!this.parsed.root) return undefined;
    const offset = this.lineStarts[line] + column;
    const nodes = nodesAt(this.parsed.root, offset);
    // The call of `(() => {})()` has no mapping of its own, and gets that of the closing brace.
    const index = nodes.findIndex(({ type, body }) =>
      FUNCTION.test(type)
        ? body?.type !== "BlockStatement" || offset < body.end - 1
        : FIELD.test(type),
    );
    const node = index < 0 ? undefined : nameNodeOf(nodes.slice(index));
    if (!node) return { prefix: "", name: ANONYMOUS };
    const { kind } = nodes[index];
    return {
      prefix: kind === "get" || kind === "set" ? `${kind} ` : "",
      name: node.value ?? this.text.slice(node.start, node.end).replace(/[\s!?:].*/s, ""),
      line: node.loc.start.line - 1,
      column: node.loc.start.column,
    };
  }
}
