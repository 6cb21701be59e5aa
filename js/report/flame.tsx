// A flame graph, with its root at the top.
import { useState } from "preact/hooks";
import { EMHEAP_FLAME_RESOLUTION } from "../../dist/definitions.js";
import { percent } from "./components.tsx";
import { type Branch, colorOf, type TreeProps } from "./tree.ts";

const ROW_HEIGHT = 22;

interface Box {
  branch: Branch;
  /** In the unit of the branches' widths. */
  left: number;
  depth: number;
}

/** Breadth first, so the boxes of one depth are neighbours, from left to right. */
function layOut(root: Branch): Box[] {
  const boxes = [{ branch: root, left: 0, depth: 0 }];
  for (const { branch, left, depth } of boxes) {
    let at = left;
    for (const child of branch.children.filter(
      ({ width }) => width * EMHEAP_FLAME_RESOLUTION >= root.width,
    )) {
      boxes.push({ branch: child, left: at, depth: depth + 1 });
      at += child.width;
    }
  }
  return boxes;
}

export function Flame({ root, tone = "", label, format, onPoint, onPick }: TreeProps) {
  const [current, setCurrent] = useState<Branch>();
  const boxes = layOut(root);
  const tabStop = Math.max(
    0,
    boxes.findIndex(({ branch }) => branch === current),
  );
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }, i: number) => {
    const { branch, depth } = boxes[i];
    const beside = (step: number) =>
      boxes[i + step]?.depth === depth ? boxes[i + step].branch : branch;
    const next = {
      ArrowUp: branch.parent ?? branch,
      ArrowDown: branch.children[0] ?? branch,
      ArrowLeft: beside(-1),
      ArrowRight: beside(1),
    }[event.key];
    if (!next) return;
    event.preventDefault();
    (
      event.currentTarget.parentElement?.children[boxes.findIndex((box) => box.branch === next)] as
        | HTMLElement
        | undefined
    )?.focus();
  };
  return (
    <div class="flame" style={{ height: `${(boxes[boxes.length - 1].depth + 1) * ROW_HEIGHT}px` }}>
      {boxes.map(({ branch, left, depth }, i) => (
        <button
          type="button"
          key={i}
          class={colorOf(branch, tone, branch.name.length)}
          style={{
            left: percent(left, root.width),
            width: percent(branch.width, root.width),
            top: `${depth * ROW_HEIGHT}px`,
          }}
          data-arrival={i === 0 || undefined}
          tabIndex={i === tabStop ? 0 : -1}
          aria-label={`${branch.name}, ${format(branch.width)}`}
          onMouseEnter={() => onPoint(branch)}
          onFocus={() => {
            setCurrent(branch);
            onPoint(branch);
          }}
          onKeyDown={(event) => onKeyDown(event, i)}
          onClick={() => onPick(branch)}
        >
          {branch.width * 40 > root.width && (
            <>
              <span>{label(branch.name)}</span>
              {branch.width * 8 > root.width && <b>{format(branch.width)}</b>}
            </>
          )}
        </button>
      ))}
    </div>
  );
}
