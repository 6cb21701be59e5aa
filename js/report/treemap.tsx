// A treemap: each branch is a tile, whose area stands for its width.
import { hierarchy, treemap } from "d3-hierarchy";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Branch, colorOf, type TreeProps } from "./tree.ts";

// In pixels.
const HEIGHT = 520;
const TITLE_HEIGHT = 20;
const SMALLEST_TILE = 4;

/** Skips the branches whose whole width is one child's, because each would show as only a border. */
function skipChain(branch: Branch): Branch {
  let at = branch;
  while (at.children.length === 1 && at.children[0].width === at.width) at = at.children[0];
  return at;
}

export function Treemap({ root, tone = "", format, label, onPoint, onPick }: TreeProps) {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(holder.current as HTMLElement);
    setWidth(holder.current?.clientWidth ?? 0);
    return () => observer.disconnect();
  }, []);
  const tree = hierarchy(root, ({ children }) => children.map(skipChain)).sum((branch) =>
    branch.children.reduce((rest, child) => rest - child.width, branch.width),
  );
  const tiles = treemap<Branch>()
    .size([width, HEIGHT])
    .paddingOuter(3)
    .paddingInner(2)
    .paddingTop(({ y0, y1 }) => (y1 - y0 > 2.5 * TITLE_HEIGHT ? TITLE_HEIGHT : 3))
    .round(true)(tree)
    .descendants()
    .filter(
      ({ x0, x1, y0, y1, depth }) => depth === 0 || Math.min(x1 - x0, y1 - y0) >= SMALLEST_TILE,
    );
  return (
    <div class="treemap" ref={holder} style={{ height: `${HEIGHT}px` }}>
      {tiles.map(({ data, x0, x1, y0, y1, depth, children }, i) => {
        const hasTitle = x1 - x0 > 48 && y1 - y0 > (children ? 2.5 : 1) * TITLE_HEIGHT;
        return (
          <button
            type="button"
            key={i}
            class={colorOf(data, tone, 3 - (depth % 4))}
            style={{
              left: `${x0}px`,
              top: `${y0}px`,
              width: `${x1 - x0}px`,
              height: `${y1 - y0}px`,
            }}
            data-arrival={i === 0 || undefined}
            tabIndex={hasTitle ? 0 : -1}
            aria-label={`${data.name}, ${format(data.width)}`}
            onMouseEnter={() => onPoint(data)}
            onFocus={() => onPoint(data)}
            onClick={() => onPick(data)}
          >
            {hasTitle && <span>{label(data.name)}</span>}
            {hasTitle && x1 - x0 > 130 && <b>{format(data.width)}</b>}
          </button>
        );
      })}
    </div>
  );
}
