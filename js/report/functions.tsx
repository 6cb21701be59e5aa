// The Functions view: a sortable table of functions, beside a histogram of the blocks' sizes.
import { useMemo, useState } from "preact/hooks";
import { EMHEAP_SIZE_ROW_FIELDS } from "../../dist/definitions.js";
import { printedPath } from "../analysis/describe.js";
import { partsOf } from "../analysis/metrics.js";
import { rowsOf } from "../analysis/rows.js";
import { formatNumber, sizesInClass } from "../analysis/sizes.js";
import { Bar, Empty, Histogram, Nothing, type ViewProps } from "./components.tsx";
import { labelOf } from "./frame-keys.ts";
import { showFunction } from "./links.tsx";
import type { Selection, Totals } from "./selection.ts";

const ROWS_AT_FIRST = 100;

function Sizes({ selection }: { selection: Selection }) {
  const { files, file, at, from, filter, inBytes, metric } = selection;
  const isTotal = partsOf(metric).quantity === "total";
  // A recording's histogram is of a whole heap. For anything else, the stacks' mean sizes must do.
  const byMean = Boolean(
    filter.focus || filter.thread || files.length > 1 || file.settings.convertedFrom,
  );
  const bars = useMemo(() => {
    const history = byMean ? [] : file.ask({ ask: "sizes", view: file.view(0, filter) });
    const sums = new Map<number, number>();
    for (const [own, snapshot, sign] of [
      [file, at, 1],
      [files[0], from, -1],
    ] as const) {
      if (!snapshot) continue;
      const table = byMean
        ? own.ask({ ask: "mean_sizes", view: own.view(snapshot.number, filter) })
        : history;
      for (const row of rowsOf(EMHEAP_SIZE_ROW_FIELDS, table)) {
        if (row.snapshot !== snapshot.number) continue;
        const [allocated, freed] = inBytes
          ? [row.allocatedBytes, row.freedBytes]
          : [row.allocatedBlocks, row.freedBlocks];
        const amount = isTotal ? allocated : allocated - freed;
        sums.set(row.sizeClass, (sums.get(row.sizeClass) ?? 0) + sign * amount);
      }
    }
    return [...sums]
      .filter(([, value]) => Math.abs(value) >= 0.5)
      .sort(([a], [b]) => a - b)
      .map(([sizeClass, value]) => ({
        ...sizesInClass(sizeClass),
        value,
        text: selection.formatChange(value),
      }));
  }, [selection]);
  return (
    <aside>
      <h3>
        {isTotal ? "Total" : "Live"} {inBytes ? "bytes" : "blocks"} by block size
      </h3>
      {bars.length > 0 ? (
        <Histogram label="Block sizes" bars={bars} />
      ) : (
        <Empty>{selection.hasTotals ? "None." : "This file has no sizes."}</Empty>
      )}
      {byMean && bars.length > 0 && (
        <small>Each stack's blocks are counted at their mean size.</small>
      )}
    </aside>
  );
}

export function Functions({ selection, state, change }: ViewProps) {
  const [shown, setShown] = useState(ROWS_AT_FIRST);
  const { keys, totals } = useMemo(() => {
    const own = selection.keys("function");
    return { keys: own, totals: selection.totals(own).slice(1) };
  }, [selection]);
  const columns = Object.entries({
    name: "Function",
    self: "Self",
    net: "Total",
    ...(selection.from && { grew: "Grew", shrank: "Shrank" }),
    ...(selection.hasTotals && { allocated: "Allocated", freed: "Freed" }),
  });
  const isKnown = columns.some(([key]) => key === state.sort.replace("-", ""));
  const sort = isKnown ? state.sort : selection.from ? "-grew" : "-self";
  const [sorted, descending] = [sort.replace("-", ""), sort.startsWith("-")];
  const order = (a: Totals, b: Totals) =>
    sorted === "name"
      ? keys.all[a.key].name.localeCompare(keys.all[b.key].name, "en")
      : Reflect.get(a, sorted) - Reflect.get(b, sorted) || a.self - b.self || a.net - b.net;
  const rows = totals.toSorted((a, b) => (descending ? order(b, a) : order(a, b)));
  const largest = totals.reduce((most, { grew, shrank }) => Math.max(most, grew, shrank), 0);
  if (rows.length === 0) return <Nothing selection={selection} />;
  return (
    <div class="columns wide">
      <div>
        <table class="functions" aria-label="Functions">
          <thead>
            <tr>
              {columns.map(([key, title]) => (
                <th
                  key={key}
                  aria-sort={key === sorted ? (descending ? "descending" : "ascending") : undefined}
                >
                  <button
                    type="button"
                    class="link"
                    onClick={() =>
                      change({
                        sort: (key === sorted ? !descending : key !== "name") ? `-${key}` : key,
                      })
                    }
                  >
                    {title}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row) => {
              const { key, self, net, grew, shrank } = row;
              const { name, frame } = keys.all[key];
              return (
                <tr key={key}>
                  <th scope="row" title={name}>
                    <button type="button" class="link" onClick={() => showFunction(change, name)}>
                      <code>{labelOf(name)}</code>
                    </button>
                    {frame.kind !== "script" && <small> {printedPath(frame)}</small>}
                    <Bar
                      part={Math.max(grew, shrank)}
                      whole={largest}
                      tone={shrank > grew ? "shrank" : selection.from ? "grew" : ""}
                    />
                  </th>
                  {[self, net].map((amount, i) => (
                    <td key={i} title={formatNumber(amount)}>
                      {selection.formatChange(amount)}
                    </td>
                  ))}
                  {columns.slice(3).map(([column]) => (
                    <td key={column} class="muted" title={formatNumber(Reflect.get(row, column))}>
                      {selection.format(Reflect.get(row, column))}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
        {rows.length > shown && (
          <button type="button" onClick={() => setShown(shown + 5 * ROWS_AT_FIRST)}>
            Show more of the other {formatNumber(rows.length - shown)}
          </button>
        )}
      </div>
      <Sizes selection={selection} />
    </div>
  );
}
