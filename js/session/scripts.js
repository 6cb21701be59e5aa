// Gets the scripts that an app's frames name, with their source maps, while the app is still there.
import { Session } from "node:inspector/promises";
import { FETCH_TIMEOUT_MS } from "../bridge/scripts.js";
import { findInEngine } from "../symbolize/engine-scripts.js";
import { findOnDisk, findOnServer } from "../symbolize/find-scripts.js";
import { withTimeout } from "./timers.js";

/** @typedef {import("../symbolize/types.js").FindScripts} FindScripts */

/**
 * For an app in this process.
 * @param {string[]} files
 * @returns {Promise<FindScripts>}
 */
export async function scriptsOfProcess(files) {
  const session = new Session();
  session.connect();
  const inEngine = await findInEngine(
    {
      on: (event, listener) => session.on(event, ({ params }) => listener(params)),
      send: (method, parameters) => session.post(method, parameters),
    },
    files,
  ).finally(() => session.disconnect());
  return (file) => [...inEngine(file), ...findOnDisk(file)];
}

/**
 * @param {string[]} files
 * @param {object} page
 * @param {string[]} page.urls of the page and its frames
 * @param {() => Promise<import("../symbolize/engine-scripts.js").Inspector>} page.inspect rejects, except in Chromium
 * @param {Parameters<typeof findOnServer>[2]} [page.request]
 * @returns {Promise<FindScripts>}
 */
export async function scriptsOfPage(files, { urls, inspect, request }) {
  const unserved = files.filter((file) => !/^(\/|https?:)/.test(file));
  const asked =
    unserved.length > 0 &&
    inspect()
      .then((inspector) => findInEngine(inspector, unserved))
      .catch(() => undefined);
  const onServer = await findOnServer(files, urls, request);
  // The page may be stuck.
  const inEngine = asked ? await withTimeout(asked, FETCH_TIMEOUT_MS) : undefined;
  return (file) => [...onServer(file), ...(inEngine?.(file) ?? [])];
}
