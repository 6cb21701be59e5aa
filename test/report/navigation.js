// From the verdict to the line, by mouse and by keyboard, and through the history.
import { placeOf } from "../helpers/profile.js";
import { CURRENT_LINE, leaksReport, SCOPE } from "./support/reports.js";

const APPEND = `append (${placeOf("report.c", "200 + cycle")})`;

export default {
  async "a click on a finding shows its line, whatever would hide it"(open) {
    const page = await open(await leaksReport(), { filter: "glyph", heap: "glyphs" });
    await page.click(APPEND);
    await page.see(CURRENT_LINE, /^2.01 KB\d+ {2}node \*added/);
    await page.seeInSight(CURRENT_LINE);
    await page.seeFocus(/node \*added/);
    await page.reload();
    await page.seeInSight(CURRENT_LINE);
    await page.go(-1);
    await page.see(SCOPE, "70 B live");
    await page.go(1);
    await page.seeFocus(/node \*added/);
  },

  async "the keyboard leads from the verdict to the line, and from the flame graph"(open) {
    const page = await open(await leaksReport());
    await page.press("Tab", "Tab", "Tab");
    await page.seeFocus(/^append/);
    await page.press("Enter");
    await page.seeFocus(/node \*added/);
    await page.go(-1);
    await page.seeFocus(/^append/);

    await page.press("1");
    await page.seeFocus(/^all, /);
    await page.press("ArrowDown", "ArrowDown", "Enter");
    await page.see(".breadcrumb", ["allmainappend"]);
    await page.seeFocus(/^append, 2.01 KB/);
    await page.seeInSight(".flame button");
    await page.press("Shift+Tab", "Shift+Tab", "Shift+Tab");
    await page.seeFocus(/^Source of append/);
    await page.press("Enter");
    await page.seeFocus(/node \*added/);
  },
};
