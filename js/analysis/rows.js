// Names the cells of the tables in the analyzer's answers. src/query/protocol.h defines the columns.

/**
 * @template {string} Name
 * @typedef {Name extends `${infer Head}_${infer Tail}` ? `${Head}${Capitalize<CamelCase<Tail>>}` : Name} CamelCase
 */

/**
 * Turns each row into an object, whose keys are the columns' names in camel case.
 * @template {string} Column
 * @param {readonly Column[]} columns from dist/definitions.js
 * @param {number[][]} table
 * @returns {Record<CamelCase<Column>, number>[]}
 */
export function rowsOf(columns, table) {
  const keys = columns.map((name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase()));
  return table.map((cells) => {
    /** @type {Record<string, number>} */
    const row = {};
    for (const [i, key] of keys.entries()) row[key] = cells[i];
    return row;
  });
}
