// Opening other files in a report.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { steady } from "../helpers/apps.js";
import { newFolder } from "../helpers/build.js";
import { exported, saved, succeedWith } from "../helpers/cli.js";
import { CURRENT_LINE, leaks, leaksReport, recordLeaks, SCOPE } from "./support/reports.js";

const renamed = (path, name) => saved(name, readFileSync(path));

export default {
  async "two files are put in order whatever their dates, and can be swapped"(open) {
    const page = await open(await leaksReport(), { filter: "lose_icon" });
    const [short, long] = [await recordLeaks(3), await recordLeaks(7)];
    const [shortJson, longJson] = await Promise.all(
      [short, long].map((each) => exported(each, "a.speedscope.json")),
    );
    const download = (second) => `memory-profile-2026-01-31T09-15-0${second}-000Z.speedscope.json`;
    for (const [earlier, later, change] of [
      [renamed(short, "z.emheap"), renamed(long, "a.emheap"), "+200 B"],
      [renamed(long, "app-before.emheap"), renamed(short, "app-after.emheap"), "−200 B"],
      [renamed(longJson, download(1)), renamed(shortJson, download(2)), "−200 B"],
      [renamed(shortJson, "z.json"), renamed(longJson, "a.json"), "+200 B"],
    ]) {
      await page.drop(earlier, later);
      await page.see(SCOPE, `to ${later.split("/").pop()}:${change}`);
    }
    for (const key of "23456") await page.press(key);
    await page.see(".view", "no heap graph");
    await page.see("[role=alert]", []);
    await page.click("Swap");
    await page.see(SCOPE, "From a.json to z.json:−200 B");
    await page.go(-1);
    await page.see(SCOPE, "From z.json to a.json:+200 B");
  },

  async "a merge shows what its sessions gained, and is compared by their mean"(open) {
    const merged = async (name, ...cycles) => {
      const out = `${newFolder()}/${name}.emheap`;
      await succeedWith([
        "merge",
        ...(await Promise.all(cycles.map((count) => recordLeaks(count)))),
        "--out",
        out,
      ]);
      return out;
    };
    const page = await open(await leaksReport(), { filter: "lose_icon" });
    const before = await merged("app-before", 2, 4);
    await page.drop(before);
    await page.see(".summary h2", "What grew in the second half of 2 sessions");
    await page.see(SCOPE, "300 B");
    for (const key of "23456") await page.press(key);
    await page.see("[role=alert]", []);
    await page.drop(before, await merged("app-after", 7));
    await page.see(SCOPE, "to app-after.emheap:+200 B");
    await page.see(".summary", "compared by the mean of a session");
  },

  async "the report's sources are shown only for its own run"(open) {
    const page = await open(await leaksReport(), { view: "source" });
    await page.see(CURRENT_LINE, "calloc");
    for (const other of [await steady(), await recordLeaks(3, "rebuilt.emheap")]) {
      await page.drop(other);
      await page.see(".view", "sources are those of its own run");
      await page.see(".listing", []);
    }
    await page.drop(renamed(await leaks(), "copy.emheap"));
    await page.see("h1", "copy.emheap");
    await page.see(CURRENT_LINE, "calloc");
  },

  async "opening a file again reloads it, and the history returns to it"(open) {
    const page = await open(await leaksReport(), { filter: "lose_icon" });
    const path = await recordLeaks(3, "mine.emheap");
    await page.pick(path);
    await page.see(SCOPE, "150 B live");
    assert.equal(await page.run(() => find("input[type=file]").value), "");
    copyFileSync(await recordLeaks(4), path);
    await page.pick(path);
    await page.see(SCOPE, "200 B live");
    await page.go(-2);
    await page.see(SCOPE, "500 B live");
    await page.go(2);
    await page.see(SCOPE, "200 B live");
    await page.reload();
    await page.see(SCOPE, "200 B live");

    await page.show({ files: "1", at: 2, filter: "lose_icon" });
    await page.see("[role=alert]", "other files than the report's own");
    await page.see(SCOPE, /^At exit.*500 B live/);
  },

  async "the message for a bad drop is in sight"(open) {
    const page = await open(await leaksReport(), { view: "memory" });
    await page.run(() => scrollTo(0, 9999));
    await page.drop(saved("cat.png", "not a profile"));
    await page.see("[role=alert]", "Cannot read cat.png: it is not a heap profile");
    await page.seeInSight("[role=alert]");
    await page.click("Dismiss");
    await page.see("[role=alert]", []);
    await page.see("h1", "run.emheap");
  },
};
