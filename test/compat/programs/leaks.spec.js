// A user's Playwright tests. playwright.test.js runs them in a project of their own.
import { expect, test } from "@playwright/test";
import { expectNoLeak } from "emheap/playwright";

let page;
test.beforeAll(async ({ browser }) => {
  page = await browser.newPage();
});
test.beforeEach(async () => {
  await page.goto("/index.html");
  await page.waitForFunction("document.title === 'ready'");
});

const tidy = () => page.evaluate("app._give_back(app._take(64))");
const leak = () => page.evaluate("app._take_many(1, 64)");

test("a clean action passes", async () => {
  const cycles = [];
  const result = await expectNoLeak(page, (cycle) => {
    cycles.push(cycle);
    return tidy();
  });
  expect(result).toMatchObject({ bytesPerCycle: 0, warnings: [] });
  // One to warm up, and ten to judge.
  expect(cycles).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
});

test("a leak throws", async () => {
  await expect(expectNoLeak(page, leak, { cycles: 4, warmup: 2 })).rejects.toThrow(/take_many/);
});

test("maxGrowth", async () => {
  for (const maxGrowth of [100, "2KB"]) {
    const result = await expectNoLeak(page, leak, { cycles: 4, maxGrowth });
    expect(result.bytesPerCycle).toBe(64);
  }
});

test("suppressions", async () => {
  for (const suppressions of [["leak:take_many"], "leaks.txt"]) {
    const result = await expectNoLeak(page, leak, { cycles: 4, suppressions });
    expect(result.bytesPerCycle).toBe(0);
  }
});

test("testInfo", async () => {
  const names = [];
  const testInfo = Object.create(test.info(), { attach: { value: (name) => names.push(name) } });
  await expectNoLeak(page, tidy, { cycles: 4, testInfo });
  expect(names).toEqual(["heap.emheap"]);
});
