// The Export menu, which saves the stacks that are on the screen for another viewer.
import { EMHEAP_MEASURE_GREW } from "../../dist/definitions.js";
import { FORMATS } from "../../dist/formats.js";
import { joinBytes } from "../bridge/bytes.js";
import { download, snapshotName } from "../bridge/save.js";
import type { ViewProps } from "./components.tsx";
import { shapeOf, treeRequest } from "./tree.ts";

// Each title in the menu, and its format's extension.
const EXTENSIONS: Record<string, string> = Object.fromEntries(
  FORMATS.filter(({ menuTitle }) => menuTitle).map((row) => [row.menuTitle, row.extensions[0]]),
);

/** Only a view that `isTree` has a zoom and a choice of measure. The others export what grew. */
export function ExportMenu({
  selection,
  state,
  isTree,
  disabled,
}: ViewProps & { isTree?: boolean; disabled: boolean }) {
  const measure = isTree ? selection.measure : "grew";
  const save = (extension: string) => {
    const shape = shapeOf(state);
    const request = {
      ...(isTree
        ? treeRequest(selection, selection.keys(shape.grouping), shape)
        : { ...selection.request(), measure: EMHEAP_MEASURE_GREW }),
      ask: "export_selection",
      path: extension,
      heap: selection.filter.heap,
    };
    const pieces: Uint8Array[] = [];
    selection.file.analyzer.call(
      "ask",
      new TextEncoder().encode(JSON.stringify(request)),
      "export",
      (bytes) => pieces.push(bytes.slice()),
    );
    // The formats have no word for a change, so the file's name has it.
    download({
      name: snapshotName(selection.from ? `-${measure}${extension}` : extension),
      bytes: joinBytes(pieces),
    });
  };
  const what = selection.from ? `${selection.metric}, ${measure},` : selection.metric;
  return (
    <select
      aria-label="Export"
      disabled={disabled}
      title={
        disabled
          ? "The first four views can be exported"
          : `${what} ${selection.description}, as filtered and zoomed`
      }
      onChange={({ currentTarget }) => {
        save(EXTENSIONS[currentTarget.value]);
        currentTarget.selectedIndex = 0;
      }}
    >
      <option hidden>Export</option>
      {Object.keys(EXTENSIONS).map((format) => (
        <option key={format}>{format}</option>
      ))}
    </select>
  );
}
