// Works a report in Chromium, Firefox or WebKit. Their three drivers share little more than the mouse,
// the keyboard and evaluate(), so the rest is built on those.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { browserNamed } from "../../helpers/browsers.js";
import { saved } from "../../helpers/cli.js";
import { eventually } from "../../helpers/eventually.js";

/** Runs in the page. An element's name is its label, or else its text. */
function find(selector, name) {
  const all = [...document.querySelectorAll(selector)];
  const found = all.find((each) => !name || (each.ariaLabel ?? each.textContent) === name);
  if (!found)
    throw new Error(
      `no ${selector} ${name} in ${all.map((each) => each.ariaLabel ?? each.textContent)}`,
    );
  return found;
}

export class ReportPage {
  constructor(page) {
    this.page = page;
  }

  /** Calls a function in the page, where it can use find(). The parameters are JSON. */
  run(code, ...parameters) {
    return this.page.evaluate(`((find) => (${code})(...${JSON.stringify(parameters)}))(${find})`);
  }

  /** The texts of the matching elements. */
  texts(selector) {
    return this.run(
      (all) => [...document.querySelectorAll(all)].map((each) => each.textContent),
      selector,
    );
  }

  /**
   * Waits for the matching elements to contain a string, or to match a pattern. A list has one item
   * for each element, and there a string is the whole text.
   */
  see(selector, expected) {
    return eventually(async () => {
      const texts = await this.texts(selector);
      if (Array.isArray(expected))
        assert.deepEqual(
          texts,
          expected.map((each, i) => (each.test?.(texts[i]) ? texts[i] : each)),
        );
      else if (expected.test) assert.match(texts.join("\n"), expected);
      else
        assert.ok(
          texts.join("\n").includes(expected),
          `"${expected}" is not in ${selector}: ${texts}`,
        );
    });
  }

  /** Waits for a box of the flame graph or the treemap, named like "main, 16 B". */
  seeBox(name) {
    return eventually(() => this.run((name) => Boolean(find(".view button", name)), name));
  }

  /** Waits until an element is inside the window, with nothing on top of its middle. */
  seeInSight(selector) {
    const isInSight = (selector) => {
      const element = find(selector);
      const { x, y, width, height } = element.getBoundingClientRect();
      return y >= 0 && element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    return eventually(async () =>
      assert.ok(await this.run(isInSight, selector), `${selector} is hidden`),
    );
  }

  seeFocus(pattern) {
    const focused = () => document.activeElement.ariaLabel ?? document.activeElement.textContent;
    return eventually(async () => assert.match(await this.run(focused), pattern));
  }

  /** Scrolls to an element, and returns its place in the window. */
  placeOf(selector, name) {
    const measure = (selector, name) => {
      find(selector, name).scrollIntoView({ block: "nearest" });
      return find(selector, name).getBoundingClientRect().toJSON();
    };
    return eventually(() => this.run(measure, selector, name));
  }

  /** Clicks near the top, because a tile of the treemap has its children over its middle. */
  async click(name, selector = "button") {
    const { x, y, width } = await this.placeOf(selector, name);
    await this.page.mouse.move(x + width / 2, y + 8);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  /** Presses the mouse at one fraction of the timeline's width, and releases it at another. */
  async drag(from, to, meanwhile) {
    const { x, y, width } = await this.placeOf(".u-over");
    await this.page.mouse.move(x + Math.max(1, from * width), y + 50);
    await this.page.mouse.down();
    await meanwhile?.();
    await this.page.mouse.move(x + to * width + (to === 1 ? 5 : 0), y + 50);
    await this.page.mouse.up();
  }

  /** Takes keys such as "4", "Enter" and "Shift+Tab". */
  async press(...keys) {
    const { keyboard } = this.page;
    for (const key of keys) {
      const shifted = /^Shift\+(.+)/.exec(key)?.[1];
      if (shifted) await keyboard.down("Shift");
      await keyboard.press(shifted ?? key);
      if (shifted) await keyboard.up("Shift");
    }
  }

  focus(selector, name) {
    return eventually(() => this.run((...what) => find(...what).focus(), selector, name));
  }

  choose(menu, value) {
    const choose = (menu, value) => {
      find("select", menu).value = value;
      find("select", menu).dispatchEvent(new Event("change"));
    };
    return eventually(() => this.run(choose, menu, value));
  }

  /** Goes to another state of the same page, as by a link. */
  async show(state) {
    await this.run(
      (fragment) =>
        new Promise((done) => {
          addEventListener("hashchange", () => setTimeout(done), { once: true });
          if (location.hash === fragment) done();
          location.hash = fragment;
        }),
      `#${new URLSearchParams(state)}`,
    );
  }

  /** Moves through the history. */
  go(steps) {
    return this.run(
      (steps) =>
        new Promise((done) => {
          addEventListener("hashchange", () => setTimeout(done), { once: true });
          history.go(steps);
        }),
      steps,
    );
  }

  async reload() {
    await this.page.reload();
    await this.watch();
  }

  /** Drops files on the page. By their dates, each is older than the one before. */
  drop(...paths) {
    const drop = (files) => {
      const dataTransfer = new DataTransfer();
      for (const [i, [name, base64]] of files.entries()) {
        const bytes = Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], name, { lastModified: 9000 - 1000 * i }));
      }
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    };
    return this.run(
      drop,
      paths.map((path) => [basename(path), readFileSync(path, "base64")]),
    );
  }

  /** Picks files with the page's Open button. */
  async pick(...paths) {
    if (this.page.setInputFiles) await this.page.setInputFiles("input[type=file]", paths);
    else await (await this.page.$("input[type=file]")).uploadFile(...paths);
  }

  /** Exports from the menu, and returns the path of a copy of what would have been downloaded. */
  async exported(format) {
    await this.run(() => {
      URL.createObjectURL = (blob) => {
        window.download = { blob };
        return "";
      };
      HTMLAnchorElement.prototype.click = function () {
        window.download.name = this.download;
      };
    });
    await this.choose("Export", format);
    const [name, bytes] = await this.run(async () => [
      download.name,
      [...new Uint8Array(await download.blob.arrayBuffer())],
    ]);
    return saved(name, Buffer.from(bytes));
  }

  /** Waits for the page to start, and collects its errors from then on. */
  async watch() {
    await this.see("h1", "emheap");
    await this.run(() => {
      window.errors = [];
      addEventListener("error", ({ message }) => errors.push(message));
      addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
    });
  }

  resize(width, height) {
    return (this.page.setViewportSize ?? this.page.setViewport).call(this.page, { width, height });
  }
}

const pages = {};
let closeLast;

/**
 * Opens a report in the browser's one page, which is 1,024 × 768. The test fails on an error in the
 * page, on a request for anything else, and if the page is too wide.
 */
export async function openReport(t, browser, url, state = {}) {
  await closeLast?.();
  pages[browser] ??= await (await browserNamed(browser)).newPage();
  const page = pages[browser];
  const report = new ReportPage(page);
  const problems = [];
  const listeners = Object.entries({
    pageerror: (error) => problems.push(error.stack),
    request: (request) =>
      request.url().startsWith(url) || /^data:/.test(request.url()) || problems.push(request.url()),
  });
  await page.goto("about:blank");
  await report.resize(1024, 768);
  for (const each of listeners) page.on?.(...each);
  closeLast = async () => {
    closeLast = undefined;
    for (const each of listeners.splice(0)) page.off?.(...each);
    const [errors, overflows] = await report.run(() => [
      window.errors,
      document.documentElement.scrollWidth > innerWidth,
    ]);
    assert.deepEqual([problems, errors, overflows], [[], [], false]);
  };
  t.after(() => closeLast?.());
  await page.goto(`${url}#${new URLSearchParams(state)}`);
  await report.watch();
  return report;
}
