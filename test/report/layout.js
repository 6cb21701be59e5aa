// Small windows.
import assert from "node:assert/strict";
import { eventually } from "../helpers/eventually.js";
import { leaksReport } from "./support/reports.js";

/** Runs in the page: the controls and cells that are outside their card, or that overlap another. */
function misplaced() {
  const parts = [
    ...document.querySelectorAll(".card :is(button, select, input, td, dd, h2, .stacks b)"),
  ].filter((each) => !each.closest(".flame, .treemap, .functions tbody th"));
  const boxes = parts.map((each) => each.getBoundingClientRect());
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return parts
    .filter(
      (part, i) =>
        boxes[i].right > part.closest(".card").getBoundingClientRect().right ||
        boxes.some((other, j) => j < i && !parts[j].contains(part) && overlap(boxes[i], other)),
    )
    .map((part) => part.outerHTML);
}

export default {
  async "every view fits a window 768 pixels wide"(open) {
    const page = await open(await leaksReport(), { from: 2, at: 9 });
    await page.resize(768, 768);
    for (const view of ["flame", "treemap", "functions", "source", "memory", "retainers"]) {
      await page.show({ view, from: 2, at: 9 });
      // The charts follow the window's size a frame later.
      await eventually(async () => {
        assert.deepEqual(await page.run(misplaced), [], view);
        assert.ok(await page.run(() => document.documentElement.scrollWidth <= innerWidth), view);
      });
    }
  },

  async "the details do not hide the flame graph as it comes into sight"(open) {
    const page = await open(await leaksReport(), { theme: "dark" });
    await page.see("html[data-theme=dark] h1", "emheap");
    for (const box of [".flame button:first-child", ".flame button:last-child"]) {
      await page.run(
        (box) => scrollBy(0, find(box).getBoundingClientRect().bottom - innerHeight),
        box,
      );
      await page.seeInSight(box);
      await page.seeInSight(".details");
    }
  },
};
