// Parses a JavaScript file, as an editor does on opening it.
#include <stdio.h>
#include <stdlib.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_javascript(void);

enum { FUNCTIONS = 300 };

static const char FUNCTION[] =
    "export async function load%d(id, { retries = %d } = {}) {\n"
    "  const rows = await db.query(`SELECT * FROM t WHERE id = ${id}`);\n"
    "  for (const [i, row] of rows.entries()) if (row.size > i * 2) cache.set(row.key, [row, i]);\n"
    "  return rows.filter((row) => row.ok).map(({ a, b }) => ({ sum: a + b, retries }));\n"
    "}\n";

int main(int argc, char **argv) {
  static char text[FUNCTIONS * (sizeof FUNCTION + 16)];
  size_t size = 0;
  for (int i = 0; i < FUNCTIONS; i++) {
    size += (size_t)snprintf(text + size, sizeof text - size, FUNCTION, i, i % 5);
  }
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, tree_sitter_javascript());
  size_t total = 0;
  for (long left = strtol(argv[argc - 1], NULL, 10); left > 0; left--) {
    TSTree *tree = ts_parser_parse_string(parser, NULL, text, (uint32_t)size);
    total += ts_node_descendant_count(ts_tree_root_node(tree));
    ts_tree_delete(tree);
  }
  printf("%zu\n", total);
  ts_parser_delete(parser);
  return 0;
}
