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
