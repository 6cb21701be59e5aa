// The table of functions, and the sizes of the blocks.
import { useMemo, useState } from "preact/hooks";
import { formatNumber } from "../analysis/sizes.js";
import { sizesInClass } from "../analysis/space.js";
import { baseName, labelOf } from "./keys.ts";
import { Bar, Empty, Histogram, Nothing, type ViewProps } from "./parts.tsx";
import type { Selection, Totals } from "./selection.ts";

const PAGE = 100;

function Sizes({ selection }: { selection: Selection }) {
  const { files, file, at, from, filter, inBytes, metric } = selection;
  const byMean = Boolean(
    filter.focus || filter.thread || files.length > 1 || file.settings.convertedFrom,
  );
  const bars = useMemo(() => {
    const all: number[][] = byMean ? [] : file.ask({ ask: "sizes", view: file.view(0, filter) });
    const sums = new Map<number, number>();
    for (const [own, snapshot, sign] of [
      [file, at, 1],
      [files[0], from, -1],
    ] as const) {
      if (!snapshot) continue;
      const rows: number[][] = byMean
        ? own.ask({ ask: "meanSizes", view: own.view(snapshot.number, filter) })
        : all.filter(([number]) => number === snapshot.number).map((row) => row.slice(1));
      for (const [bits, ...figures] of rows) {
        const [allocated, freed] = inBytes ? [figures[0], figures[2]] : [figures[1], figures[3]];
        sums.set(
          bits,
          (sums.get(bits) ?? 0) +
            sign * (metric.startsWith("total") ? allocated : allocated - freed),
        );
      }
    }
    return [...sums]
      .filter(([, value]) => Math.abs(value) >= 0.5)
      .sort(([a], [b]) => a - b)
      .map(([bits, value]) => ({
        ...sizesInClass(bits),
        value,
        text: selection.formatChange(value),
      }));
  }, [selection]);
  return (
    <aside>
      <h3>
        {metric.startsWith("total") ? "Total" : "Live"} {inBytes ? "bytes" : "blocks"} by block size
      </h3>
      {bars.length > 0 ? (
        <Histogram label="Block sizes" bars={bars} />
      ) : (
        <Empty>{selection.hasFlows ? "None." : "This file has no sizes."}</Empty>
      )}
      {byMean && bars.length > 0 && (
        <small>Each stack's blocks are counted at their mean size.</small>
      )}
    </aside>
  );
}

export function Functions({ selection, state, change }: ViewProps) {
  const [shown, setShown] = useState(PAGE);
  const { keys, totals } = useMemo(() => {
    const own = selection.keys("function");
    return { keys: own, totals: selection.totals(own).slice(1) };
  }, [selection]);
  const columns = Object.entries({
    name: "Function",
    self: "Self",
    net: "Total",
    ...(selection.hasFlows && { allocated: "Allocated", freed: "Freed" }),
  });
  const [sorted, descending] = [state.sort.replace("-", ""), state.sort.startsWith("-")];
  const order = (a: Totals, b: Totals) =>
    sorted === "name"
      ? keys.all[a.key].name.localeCompare(keys.all[b.key].name)
      : Reflect.get(a, sorted) - Reflect.get(b, sorted) || a.net - b.net;
  const rows = totals.toSorted((a, b) => (descending ? order(b, a) : order(a, b)));
  const largest = totals.reduce((most, { net }) => Math.max(most, Math.abs(net)), 0);
  if (rows.length === 0) return <Nothing selection={selection} />;
  return (
    <div class="columns">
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
            {rows.slice(0, shown).map(({ key, self, net, allocated, freed }) => {
              const { name, frame } = keys.all[key];
              return (
                <tr key={key}>
                  <th scope="row" title={name}>
                    <button
                      type="button"
                      class="link"
                      onClick={() => change({ view: "source", function: name, place: "" })}
                    >
                      <code>{labelOf(name)}</code>
                    </button>
                    {frame.kind !== "script" && <small> {baseName(frame.file ?? "")}</small>}
                    <Bar
                      part={net}
                      whole={largest}
                      tone={net < 0 ? "shrank" : selection.from ? "grew" : ""}
                    />
                  </th>
                  {[self, net].map((amount, i) => (
                    <td key={i} title={formatNumber(amount)}>
                      {selection.formatChange(amount)}
                    </td>
                  ))}
                  {selection.hasFlows &&
                    [allocated, freed].map((amount, i) => (
                      <td key={i} class="muted" title={formatNumber(amount)}>
                        {selection.format(amount)}
                      </td>
                    ))}
                </tr>
              );
            })}
          </tbody>
        </table>
        {rows.length > shown && (
          <button type="button" onClick={() => setShown(shown + 5 * PAGE)}>
            Show more of the other {formatNumber(rows.length - shown)}
          </button>
        )}
      </div>
      <Sizes selection={selection} />
    </div>
  );
}
