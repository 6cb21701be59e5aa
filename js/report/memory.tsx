// The accounts, and the heap by address.
import { useMemo } from "preact/hooks";
import { isSelected } from "../analysis/gauges.js";
import { countOf, formatNumber, formatSize } from "../analysis/sizes.js";
import { ACCOUNTS, readSpace, type Space } from "../analysis/space.js";
import { Empty, Histogram, percent, Size, StackList, type ViewProps } from "./parts.tsx";

const LISTED = 5;
const USES = {
  used: "liveBlocks",
  free: "freeInHeap",
  sbrk: "otherSbrk",
  tables: "profilerTables",
} as const;
const hex = (address: number) => `0x${address.toString(16)}`;
const change = (bytes: number) => (bytes > 0 ? "+" : "") + formatSize(bytes).replace("-", "−");

function Accounts({ space: { accounts, memoryBytes }, before }: { space: Space; before?: Space }) {
  const rows = (Object.keys(ACCOUNTS) as (keyof typeof ACCOUNTS)[]).map((key) => ({
    key,
    bytes: accounts[key],
  }));
  return (
    <div>
      <h3>The linear memory: {formatSize(memoryBytes)}</h3>
      <div class="accounts" aria-hidden="true">
        {rows.map(({ key, bytes }) => (
          <i
            key={key}
            class={key}
            style={{ width: percent(bytes, memoryBytes) }}
            title={ACCOUNTS[key]}
          />
        ))}
      </div>
      <table class="list" aria-label="Accounts">
        <tbody>
          {rows.map(({ key, bytes }) => (
            <tr key={key}>
              <th scope="row">
                <i class={key} />
                {ACCOUNTS[key]}
              </th>
              {before && <td class="muted">{change(bytes - before.accounts[key])}</td>}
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

function AddressMap({ survey }: Space) {
  if (!survey)
    return (
      <Empty>
        The heap is mapped at each mark, unless it is sampled or has untracked blocks. There is no
        map up to here.
      </Empty>
    );
  const { start, cellSize, cells } = survey.map;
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
            {Object.entries(USES).map(
              ([use, account]) =>
                cell[use] > 0 && (
                  <i key={use} class={account} style={{ height: percent(cell[use], cellSize) }} />
                ),
            )}
          </span>
        ))}
      </div>
      <h3>
        Holes <small>the largest is {formatSize(survey.largestFreeBlock)}</small>
      </h3>
      <Histogram
        label="Holes"
        bars={survey.holes.map((holes) => ({
          ...holes,
          value: holes.bytes,
          text: `${formatSize(holes.bytes)} in ${formatNumber(holes.count)}`,
        }))}
      />
    </div>
  );
}

export function Memory({ selection, change: changeState }: ViewProps) {
  const { files, file, at, from, filter } = selection;
  const [space, before] = useMemo(
    () => [
      readSpace(file, at, filter, LISTED),
      from?.counters.memoryBytes ? readSpace(files[0], from, filter, 0) : undefined,
    ],
    [selection],
  );
  if (space.memoryBytes === 0)
    return (
      <Empty>
        This file holds stacks alone. A recording has the accounts too:
        downloadSnapshot("recording").
      </Empty>
    );
  const growths = space.memoryGrowths.filter(
    ({ timeMs, frames }) =>
      (files.length > 1 || timeMs > (from?.timeMs ?? -1)) &&
      (!filter.focus || frames.some(({ name }) => filter.focus?.test(name))),
  );
  const lists = Object.entries({
    "What made the heap grow, since the start": space.heapGrowth.map(
      ({ bytes, times, frames }) => ({
        note: `${formatSize(bytes)} in ${countOf(times, "step")}`,
        frames,
      }),
    ),
    "What made the memory grow, latest first": growths
      .slice(-LISTED)
      .reverse()
      .map(({ memoryBytes, frames }) => ({ note: `to ${formatSize(memoryBytes)}`, frames })),
    "What pins the most free space": space.pins.map(({ bytes, frames }) => ({
      note: formatSize(bytes),
      frames,
    })),
  }).filter(([, stacks]) => stacks.length > 0);
  const outside = space.outside
    .filter((gauge) => isSelected(gauge, filter))
    .sort((a, b) => b.value - a.value)
    .slice(0, 4 * LISTED);
  return (
    <>
      <div class="columns even">
        <div>
          <Accounts space={space} before={before} />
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
        <AddressMap {...space} />
      </div>
      {lists.map(([title, stacks]) => (
        <div key={title}>
          <h3>{title}</h3>
          <StackList stacks={stacks} change={changeState} />
        </div>
      ))}
    </>
  );
}
