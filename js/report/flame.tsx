// A flame graph, with its root at the top.
import { useState } from "preact/hooks";
import { labelOf } from "./keys.ts";
import { percent } from "./parts.tsx";
import { type Branch, colorOf } from "./tree.ts";

const ROW = 22;
const SMALLEST_SHARE = 1000;

interface Box {
  branch: Branch;
  left: number;
  depth: number;
}

function layOut(root: Branch): Box[] {
  const boxes = [{ branch: root, left: 0, depth: 0 }];
  for (const { branch, left, depth } of boxes) {
    let at = left;
    for (const child of branch.children.filter(
      ({ width }) => width * SMALLEST_SHARE >= root.width,
    )) {
      boxes.push({ branch: child, left: at, depth: depth + 1 });
      at += child.width;
    }
  }
  return boxes;
}

interface FlameProps {
  root: Branch;
  tone?: string;
  format: (amount: number) => string;
  onPoint: (branch: Branch) => void;
  onPick: (branch: Branch) => void;
}

export function Flame({ root, tone = "", format, onPoint, onPick }: FlameProps) {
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
    <div class="flame" style={{ height: `${(boxes[boxes.length - 1].depth + 1) * ROW}px` }}>
      {boxes.map(({ branch, left, depth }, i) => (
        <button
          type="button"
          key={i}
          class={colorOf(branch, tone, branch.name.length)}
          style={{
            left: percent(left, root.width),
            width: percent(branch.width, root.width),
            top: `${depth * ROW}px`,
          }}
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
              <span>{labelOf(branch.name)}</span>
              {branch.width * 8 > root.width && <b>{format(branch.width)}</b>}
            </>
          )}
        </button>
      ))}
    </div>
  );
}
