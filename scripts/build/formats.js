// Gives JavaScript the table of export formats, src/export/format_table.h.
//
//     dist/formats.js     FORMATS, the table's rows
//     dist/formats.d.ts   their type, and `Format`, the union of their names
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { emcc } from "./emcc.js";
import { DIST, ROOT } from "./sources.js";

const NOTICE = "// Made from src/export/format_table.h by scripts/build/formats.js. Do not edit.";

// With this definition, the preprocessor turns each row into a JSON array and a comma.
const ROW_AS_JSON =
  "-DFORMAT(name,extension,other,needs,title)=[#name,extension,other,#needs,title],";

export async function buildFormats() {
  const table = join(ROOT, "src/export/format_table.h");
  const text = await emcc(["-E", "-P", "-xc", ROW_AS_JSON, table]);
  /** @type {string[][]} */
  const rows = JSON.parse(`[${text.trim().slice(0, -1)}]`);
  const formats = rows.map(([name, extension, other, needs, menuTitle]) => ({
    name,
    extensions: other ? [extension, other] : [extension],
    needs,
    menuTitle,
  }));
  writeFileSync(
    join(DIST, "formats.d.ts"),
    `${NOTICE}
export type Format = ${formats.map(({ name }) => `"${name}"`).join(" | ")};
export const FORMATS: {
  name: Format;
  extensions: string[];
  needs: "NOTHING" | "HISTORY" | "GRAPH";
  menuTitle: string;
}[];
`,
  );
  writeFileSync(
    join(DIST, "formats.js"),
    `${NOTICE}\nexport const FORMATS = ${JSON.stringify(formats, null, 2)};\n`,
  );
}
