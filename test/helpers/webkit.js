// WebKitGTK, which has Safari's engine, behind the few methods of a Playwright browser that the tests
// use. It is driven over WebDriver, on a display of its own, and shows one page at a time.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { newFolder } from "./build.js";

const POLL_MS = 20;
const TIMEOUT_MS = 120_000;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function waitUntil(isTrue, what) {
  for (const since = Date.now(); !(await isTrue()); await sleep(POLL_MS)) {
    if (Date.now() - since > TIMEOUT_MS) throw new Error(`WebKit: timed out waiting for ${what}`);
  }
}

async function post(url, body) {
  const response = await fetch(url, { method: "POST", body: JSON.stringify(body) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`WebKit: ${value.error}: ${value.message}`);
  return value;
}

// WebDriver's codes for the keys that have a name.
const KEYS = {
  Tab: "\uE004",
  Enter: "\uE007",
  Shift: "\uE008",
  Escape: "\uE00C",
  End: "\uE010",
  Home: "\uE011",
  ArrowLeft: "\uE012",
  ArrowUp: "\uE013",
  ArrowRight: "\uE014",
  ArrowDown: "\uE015",
};

function inputsOf(session) {
  const act = (type, ...actions) =>
    post(`${session}/actions`, { actions: [{ type, id: type, actions }] });
  const stroke = (type, key) => ({ type, value: KEYS[key] ?? key });
  return {
    mouse: {
      move: (x, y) => act("pointer", { type: "pointerMove", x: Math.round(x), y: Math.round(y) }),
      down: () => act("pointer", { type: "pointerDown", button: 0 }),
      up: () => act("pointer", { type: "pointerUp", button: 0 }),
    },
    keyboard: {
      down: (key) => act("key", stroke("keyDown", key)),
      up: (key) => act("key", stroke("keyUp", key)),
      press: (key) => act("key", stroke("keyDown", key), stroke("keyUp", key)),
    },
    async setInputFiles(selector, paths) {
      const found = await post(`${session}/element`, { using: "css selector", value: selector });
      await post(`${session}/element/${Object.values(found)[0]}/value`, { text: paths.join("\n") });
    },
  };
}

function pageOf(session) {
  /** Takes an expression, or a function with no parameters. */
  const evaluate = (code) =>
    post(`${session}/execute/sync`, {
      script: typeof code === "function" ? `return (${code})()` : `return (${code})`,
      args: [],
    });
  const goto = (url) => post(`${session}/url`, { url });
  return {
    evaluate,
    goto,
    ...inputsOf(session),
    reload: () => post(`${session}/refresh`, {}),
    async setViewportSize({ width, height }) {
      const frame = await evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]");
      await post(`${session}/window/rect`, { width: width + frame[0], height: height + frame[1] });
      await waitUntil(() => evaluate(`innerWidth === ${width}`), "the window's size");
    },
    waitForFunction: (code) => waitUntil(() => evaluate(code), code),
    close: () => goto("about:blank"),
  };
}

export async function launchWebKit() {
  const port = await freePort();
  const home = newFolder();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    LANG: "C.UTF-8", // as in most containers. Pages then see a language that Intl refuses.
    JSC_useSharedArrayBuffer: "1",
    WEBKIT_DISABLE_COMPOSITING_MODE: "1", // With no GPU, it only costs time.
  };
  const command = ["--auto-servernum", "WebKitWebDriver", "--host=127.0.0.1", `--port=${port}`];
  // A process group of its own lets one signal end the display, the driver and the browser.
  const driver = spawn("xvfb-run", command, {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [driver.stdout, driver.stderr])
    stream.on("data", (text) => (output += text));
  await once(driver, "spawn");
  const closed = once(driver, "close");
  const stop = () => driver.exitCode ?? driver.signalCode ?? process.kill(-driver.pid);
  process.on("exit", stop);
  const close = () => {
    stop();
    return closed;
  };

  try {
    const url = `http://127.0.0.1:${port}`;
    await waitUntil(() => {
      if (driver.exitCode !== null) throw new Error(`WebKitWebDriver did not start: ${output}`);
      return fetch(`${url}/status`).catch(() => false);
    }, "its driver");
    const capabilities = { alwaysMatch: { timeouts: { script: TIMEOUT_MS } } };
    const { sessionId } = await post(`${url}/session`, { capabilities });
    return { newPage: async () => pageOf(`${url}/session/${sessionId}`), close };
  } catch (error) {
    await close();
    throw error;
  }
}
