// Every view's figures are those of the matching command, for selections that are picked at random.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { formatNumber, formatSize } from "../../js/analysis/sizes.js";
import { seededRandom } from "../differential/generate.js";
import { ask, once } from "../helpers/cli.js";
import { METRICS, parseJson, sum } from "../helpers/profile.js";
import { leaks, leaksReport, rowsOf, SCOPE } from "./support/reports.js";

const SEED = 15;
const ROUNDS = process.env.EMHEAP_TEST_SUITE === "matrix" ? 8 : 3;
const FILTERS = ["", "", "trade", "lose", "take|append", "report.c", "glyph|churn"];
const CYCLES = 10;

/** A selection, and what the commands say of it. */
async function pickSelection(random, isRange) {
  const pick = (choices) => choices[random(choices.length)];
  const at = 2 + random(CYCLES - 1);
  const state = {
    at,
    from: isRange ? 1 + random(at - 1) : "",
    filter: pick(FILTERS),
    heap: pick(["malloc", "malloc", "malloc", "glyphs"]),
    metric: pick([...METRICS, "live-bytes", "live-bytes"]),
    measure: isRange ? pick(["grew", "grew", "shrank", "allocated", "freed"]) : "grew",
  };
  const file = await leaks();
  const filter = ["--heap", state.heap, ...(state.filter ? ["--focus", state.filter] : [])];
  const when = isRange
    ? ["diff", file, "--from", `${state.from}`, "--to", `${at}`]
    : ["top", file, "--at", `${at}`];
  const [answer, top, memory, held] = await Promise.all([
    ask([...when, ...filter, "--metric", state.metric]),
    ask(["top", file, "--at", `${at}`, ...filter]),
    ask(["memory", file, "--at", `${at}`]),
    ask(isRange ? [...when, "--alive-at", "end", ...filter] : ["retainers", file, ...filter]),
  ]);
  const stacks = answer.stacks.map(({ value, net = value, frames }) => ({
    net,
    grew: Math.max(net, 0),
    shrank: Math.max(-net, 0),
    frames: frames.filter(({ kind }) => kind === "wasm").reverse(),
  }));
  // `diff` lists no stack whose net change is 0, so these two measures have only their totals.
  const isWhole = state.measure === "allocated" || state.measure === "freed";
  const heldBytes = isRange
    ? held.liveBytes
    : sum(Object.values(held.totals).map(({ bytes }) => bytes));
  return {
    state,
    stacks,
    isWhole,
    memory,
    width: isWhole ? answer[state.measure] : sum(stacks.map((stack) => stack[state.measure])),
    liveBytes: top.total,
    // A heap graph has no blocks of a custom heap.
    heldBytes: state.heap === "malloc" ? heldBytes : 0,
  };
}

const selections = once(async () => {
  const random = seededRandom(SEED);
  const all = [];
  for (let round = 0; round < ROUNDS; round++) all.push(await pickSelection(random, round % 3 > 0));
  return all;
});

/** Adds up one figure of the stacks, under each of the keys that a stack has. Sums of 0 are left out. */
function addUp(stacks, figure, keysOf) {
  const sums = new Map();
  for (const stack of stacks) {
    for (const key of new Set(keysOf(stack.frames)))
      sums.set(key, (sums.get(key) ?? 0) + stack[figure]);
  }
  return [...sums].filter(([, total]) => total !== 0);
}

const namesOf = (frames) => frames.map(({ name }) => name);
const prefixesOf = (frames) => frames.map((_, i) => namesOf(frames.slice(0, i + 1)).join(";"));

async function compare(page, { state, stacks, isWhole, width, liveBytes, heldBytes, memory }) {
  const format = state.metric.endsWith("bytes") ? formatSize : formatNumber;
  const signed = (amount) =>
    (state.from && amount > 0 ? "+" : "") + format(amount).replace("-", "−");
  const boxes = () =>
    page.run(() =>
      [...document.querySelectorAll(":is(.flame, .treemap) button")].map((box) => box.ariaLabel),
    );

  for (const [view, direction] of [
    ["flame", "top-down"],
    ["flame", "bottom-up"],
    ["treemap", ""],
  ]) {
    await page.show({ ...state, view, direction });
    await page.see(".details b", [format(width)]);
    if (isWhole) continue;
    const inOrder = (frames) =>
      prefixesOf(direction === "bottom-up" ? frames.toReversed() : frames);
    const expected = [["all", width], ...addUp(stacks, state.measure, inOrder)]
      .filter(([, amount]) => amount > 0 && amount * 1000 >= width)
      .map(([path, amount]) => `${path.split(";").pop()}, ${format(amount)}`);
    // The treemap skips chains of single children, and tiles that are too small.
    if (view === "treemap")
      assert.deepEqual(
        (await boxes()).filter((box) => !expected.includes(box)),
        [],
      );
    else assert.deepEqual((await boxes()).sort(), expected.sort());
  }
  assert.ok(
    (await page.texts(`${SCOPE} b`))[0].startsWith(`${signed(sum(stacks.map(({ net }) => net)))} `),
  );
  const { Samples } = parseJson(readFileSync(await page.exported("PerfView")));
  assert.equal(sum(Samples.map(({ Metric }) => Metric)), width);

  await page.show({ ...state, view: "functions" });
  const rows = await page.run(() =>
    [...document.querySelectorAll(".functions tbody tr")].map(({ cells }) =>
      [...cells].map(({ title }) => title),
    ),
  );
  for (const [column, figure, keysOf] of [
    [1, "net", (frames) => namesOf(frames.slice(-1))],
    [2, "net", namesOf],
    ...(state.from
      ? [
          [3, "grew", namesOf],
          [4, "shrank", namesOf],
        ]
      : []),
  ]) {
    assert.deepEqual(
      rows
        .filter((row) => row[column] !== "0")
        .map((row) => [row[0], row[column]])
        .sort(),
      addUp(stacks, figure, keysOf)
        .map(([name, amount]) => [name, formatNumber(amount)])
        .sort(),
    );
  }

  await page.show({ ...state, view: "source" });
  const [grew, shrank] = ["grew", "shrank"].map(
    (figure) => new Map(addUp(stacks, figure, (frames) => frames.map(({ line }) => line))),
  );
  const amountOf = (line) =>
    [grew.get(line), -shrank.get(line)].filter(Boolean).map(signed).join(" ");
  const listed = await page.run(() =>
    [...document.querySelectorAll(".listing tr")].map(({ cells }) => [
      cells[1].textContent,
      cells[0].textContent,
    ]),
  );
  assert.deepEqual(
    listed,
    listed.map(([line]) => [line, amountOf(Number(line))]),
  );
  assert.ok(listed.length > 0 || stacks.length === 0);

  await page.show({ ...state, view: "memory" });
  const accounts = await page.run(
    (rows) => [...document.querySelectorAll(`${rows} span`)].map(({ title }) => title),
    rowsOf("Accounts"),
  );
  assert.deepEqual(
    accounts,
    Object.values(memory.accounts).map((bytes) => `${formatNumber(bytes)} bytes`),
  );

  await page.show({ ...state, view: "retainers" });
  await page.see(".details b", [formatSize(heldBytes)]);

  const bands = await page.run(() =>
    [...document.querySelectorAll(".legend li:has(code) b")].map(({ title }) => title),
  );
  assert.equal(sum(bands.map((band) => Number(band.replaceAll(",", "")))), liveBytes);
}

export default {
  async "every view's figures are those of the matching command"(open) {
    const page = await open(await leaksReport());
    for (const selection of await selections()) {
      await compare(page, selection).catch((error) => {
        throw new Error(`for ${JSON.stringify(selection.state)}`, { cause: error });
      });
    }
  },
};
