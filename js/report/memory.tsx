// The Memory map view: the memory breakdown, the heap by address, and the stacks that made it grow.
import { useMemo } from "preact/hooks";
import { EMHEAP_MAP_USE_NAMES } from "../../dist/definitions.js";
import { describeStackUse } from "../analysis/c-stack.js";
import { isSelected } from "../analysis/gauges.js";
import {
  type Account,
  type Breakdown,
  listAccounts,
  readBreakdown,
} from "../analysis/memory-breakdown.js";
import { countOf, formatNumber, formatSize } from "../analysis/sizes.js";
import { Empty, Histogram, percent, Size, type ViewProps } from "./components.tsx";
import { StackList } from "./links.tsx";

const STACKS_LISTED = 5;
const GAUGES_LISTED = 20;

/** Each use of the map takes the colour of an account. */
const ACCOUNT_OF_USE: Record<(typeof EMHEAP_MAP_USE_NAMES)[number], Account> = {
  used: "liveBlocks",
  free: "freeInHeap",
  sbrk: "otherSbrk",
  tables: "profilerTables",
};

const hex = (address: number) => `0x${address.toString(16)}`;
const formatChange = (bytes: number) =>
  (bytes > 0 ? "+" : "") + formatSize(bytes).replace("-", "−");

function Accounts({ breakdown, before }: { breakdown: Breakdown; before?: Breakdown }) {
  const { memoryBytes } = breakdown;
  const rows = listAccounts(breakdown);
  return (
    <div>
      <h3>The linear memory: {formatSize(memoryBytes)}</h3>
      <div class="accounts" aria-hidden="true">
        {rows.map(({ name, title, bytes }) => (
          <i key={name} class={name} style={{ width: percent(bytes, memoryBytes) }} title={title} />
        ))}
      </div>
      <table class="list" aria-label="Accounts">
        <tbody>
          {rows.map(({ name, title, bytes }) => (
            <tr key={name}>
              <th scope="row">
                <i class={name} />
                {title}
              </th>
              {before && <td class="muted">{formatChange(bytes - before.accounts[name])}</td>}
              <td>
                <Size bytes={bytes} />
              </td>
              <td class="muted">{((100 * bytes) / memoryBytes).toFixed(1)}%</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function AddressMap({ fragmentation }: Breakdown) {
  if (!fragmentation)
    return (
      <Empty>
        The heap is mapped at each mark, unless it is sampled or has untracked blocks. There is no
        map up to here.
      </Empty>
    );
  const { start, cellSize, cells } = fragmentation.map;
  return (
    <div>
      <h3>
        The heap by address{" "}
        <small>
          at the latest mark: {hex(start)} onward, {formatSize(cellSize)} a square
        </small>
      </h3>
      <div class="map" role="img" aria-label="Used and free space by address">
        {cells.map((cell, i) => (
          <span
            key={i}
            title={`${hex(start + i * cellSize)}: ${formatSize(cell.used)} used, ${formatSize(cell.free)} free`}
          >
            {EMHEAP_MAP_USE_NAMES.map(
              (use) =>
                cell[use] > 0 && (
                  <i
                    key={use}
                    class={ACCOUNT_OF_USE[use]}
                    style={{ height: percent(cell[use], cellSize) }}
                  />
                ),
            )}
          </span>
        ))}
      </div>
      <h3>
        Holes <small>the largest is {formatSize(fragmentation.largestFreeBlock)}</small>
      </h3>
      <Histogram
        label="Holes"
        bars={fragmentation.holes.map((holes) => ({
          ...holes,
          value: holes.bytes,
          text: `${formatSize(holes.bytes)} in ${formatNumber(holes.count)}`,
        }))}
      />
    </div>
  );
}

export function Memory(props: ViewProps) {
  const { selection } = props;
  const { files, file, at, from, filter } = selection;
  const [breakdown, before] = useMemo(
    () => [
      readBreakdown(file, at, filter, STACKS_LISTED),
      from?.counters.memoryBytes ? readBreakdown(files[0], from, filter, 0) : undefined,
    ],
    [selection],
  );
  if (breakdown.memoryBytes === 0)
    return (
      <Empty>
        This file holds stacks alone. A recording has the accounts too:
        downloadSnapshot("recording").
      </Empty>
    );
  const growths = breakdown.memoryGrowths.filter(
    ({ timeMs, frames }) =>
      (files.length > 1 || timeMs > (from?.timeMs ?? -1)) &&
      (!filter.focus || frames.some((frame) => selection.isInFocus(frame))) &&
      (!filter.thread || frames.some(({ name }) => name === filter.thread)),
  );
  const lists = Object.entries({
    "What made the heap grow, since the start": breakdown.heapGrowth.map(
      ({ bytes, times, frames }) => ({
        note: `${formatSize(bytes)} in ${countOf(times, "step")}`,
        frames,
      }),
    ),
    "What made the memory grow, latest first": growths
      .slice(-STACKS_LISTED)
      .reverse()
      .map(({ memoryBytes, frames }) => ({ note: `to ${formatSize(memoryBytes)}`, frames })),
    "What pins the most free space": breakdown.pins.map(({ bytes, frames }) => ({
      note: formatSize(bytes),
      frames,
    })),
  }).filter(([, stacks]) => stacks.length > 0);
  const outside = breakdown.outside
    .filter((gauge) => isSelected(gauge, filter))
    .sort((a, b) => b.value - a.value)
    .slice(0, GAUGES_LISTED);
  return (
    <>
      <div class="columns even">
        <div>
          <Accounts breakdown={breakdown} before={before} />
          {breakdown.cStacks.map((use) => (
            <p key={use.stack}>{describeStackUse(use)}</p>
          ))}
          {outside.length > 0 && <h3>Outside malloc</h3>}
          <table class="list" aria-label="Outside malloc">
            <tbody>
              {outside.map(({ title, unit, value }) => (
                <tr key={title}>
                  <th scope="row">{title}</th>
                  <td>{unit === "bytes" ? formatSize(value) : formatNumber(value)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
        <AddressMap {...breakdown} />
      </div>
      {lists.map(([title, stacks]) => (
        <div key={title}>
          <h3>{title}</h3>
          <StackList {...props} stacks={stacks} />
        </div>
      ))}
    </>
  );
}
