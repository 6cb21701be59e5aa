// The small components that several views use, and the props that every view takes.
import type { ComponentChildren } from "preact";
import { formatNumber, formatSize } from "../analysis/sizes.js";
import type { Sources } from "./payload.ts";
import type { Selection } from "./selection.ts";
import type { Change, State } from "./state.ts";

export interface ViewProps {
  selection: Selection;
  state: State;
  change: Change;
  sources: Sources;
}

interface ChoiceProps {
  label: string;
  value: string;
  options: string[];
  onPick: (value: string) => void;
}

/** A row of buttons, of which one is pressed. */
export function Choice({ label, value, options, onPick }: ChoiceProps) {
  return (
    <fieldset class="choice" aria-label={label}>
      {options.map((option) => (
        <button
          type="button"
          key={option}
          aria-pressed={option === value}
          onClick={() => onPick(option)}
        >
          {option}
        </button>
      ))}
    </fieldset>
  );
}

interface MenuProps extends ChoiceProps {
  /** The text of the choice "", if there is to be one. */
  none?: string;
}

export function Menu({ label, value, options, onPick, none }: MenuProps) {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onPick(event.currentTarget.value)}
    >
      {none && <option value="">{none}</option>}
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

export const Empty = ({ children }: { children: ComponentChildren }) => (
  <p class="empty">{children}</p>
);

/** Says that the selection has no stacks. */
export function Nothing({ selection: { filter, from, measure } }: { selection: Selection }) {
  const narrowed = filter.focus ? " that matches the filter" : "";
  return (
    <Empty>
      {from ? `No stack${narrowed} ${measure} here.` : `There is nothing here${narrowed}.`}
    </Empty>
  );
}

export const Size = ({ bytes }: { bytes: number }) => (
  <span title={`${formatNumber(bytes)} bytes`}>{formatSize(bytes)}</span>
);

/** A CSS percentage. */
export const percent = (part: number, whole: number) =>
  `${whole > 0 ? (100 * Math.abs(part)) / whole : 0}%`;

export const Bar = ({ part, whole, tone = "" }: { part: number; whole: number; tone?: string }) => (
  <span class="bar">
    <span class={tone} style={{ width: percent(part, whole) }} />
  </span>
);

/** A bar for each size class. */
export function Histogram({
  bars,
  label,
}: {
  label: string;
  bars: { minSize: number; maxSize: number; value: number; text: string }[];
}) {
  const highest = Math.max(...bars.map(({ value }) => Math.abs(value)));
  return (
    <table class="histogram" aria-label={label}>
      <tbody>
        {bars.map(({ minSize, maxSize, value, text }) => (
          <tr key={maxSize}>
            <th scope="row" title={`${formatNumber(minSize)} to ${formatNumber(maxSize)} bytes`}>
              {minSize > 0 ? `≥ ${formatSize(minSize).replace(/\.0+ /, " ")}` : "0 B"}
            </th>
            <td class="wide">
              <Bar part={value} whole={highest} tone={value < 0 ? "shrank" : ""} />
            </td>
            <td>{text}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
