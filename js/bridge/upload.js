// upload() and uploadEvery() of the public API.
import { messageOf, warn } from "./console.js";
import { onPageHidden } from "./page-channel.js";

// A page's requests that may outlive it share 64 KB. The rest is left for the app's own beacons.
const KEEPALIVE_BYTES = 48 * 1024;

const TIMEOUT_MS = 15_000;

// After failures, the timer lets up to this many of its turns pass.
const MOST_SKIPPED_TURNS = 15;

/**
 * Exports before it returns, so it works in a page that is closing.
 * @param {import("./commands.js").Commands} commands
 * @param {string | URL} url
 * @param {string} format
 * @param {import("../api.js").UploadOptions & {signal?: AbortSignal, isLast?: boolean}} options
 *   `isLast` makes the request outlive the page, if the profile can be made small enough for that.
 */
export async function upload(commands, url, format, { headers: given, signal, isLast }) {
  const headers = new Headers(given);
  const type = commands.extensionOf(format).endsWith(".json") ? "json" : "octet-stream";
  if (!headers.has("Content-Type")) headers.set("Content-Type", `application/${type}`);
  const failed = `The upload to ${url} failed`;
  const mostBytes = isLast ? KEEPALIVE_BYTES : Infinity;
  return commands.exportForUpload(format, mostBytes, async (body) => {
    const keepalive = isLast && body.length <= mostBytes;
    const response = await fetch(url, {
      method: "POST",
      headers,
      body,
      signal,
      keepalive,
      referrerPolicy: "no-referrer", // The page's URL may have a query.
    }).catch((cause) => {
      throw new Error(`${failed} (${messageOf(cause)}). Check the address and its CORS headers.`, {
        cause,
      });
    });
    if (response.ok) return response;
    response.body?.cancel().catch(() => {});
    throw new Error(`${failed} with status ${response.status}.`);
  });
}

/**
 * Nothing is queued: each profile has all that is live, so one that cannot be sent is dropped. The
 * timer and the listeners keep neither the instance nor the process alive.
 * @param {WeakRef<import("./core-bridge.js").CoreBridge>} reference
 * @param {string | URL} url
 * @param {import("../api.js").UploadEveryOptions} options
 */
export function uploadEvery(reference, url, { seconds = 60, format = "pprof", headers }) {
  if (!(typeof seconds === "number" && seconds > 0 && seconds <= 86400))
    throw new RangeError("seconds must be a number above 0, and at most a day.");
  // These two throw for a wrong URL, header or format, so that the mistake shows at the call.
  const request = new Request(url, { headers });
  if (reference.deref()?.started) reference.deref()?.commands.extensionOf(format);

  /** Holds `isLast` of each upload in progress, so there are two at most. */
  const sending = new Set();
  let [hasWarned, pause, turnsToSkip] = [false, 0, 0];
  /** @param {boolean} isLast */
  const send = async (isLast) => {
    const bridge = reference.deref();
    if (!bridge) return stop();
    if (!(bridge.started && bridge.enabled) || sending.has(isLast)) return;
    sending.add(isLast);
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await upload(bridge.commands, request.url, format, {
        headers,
        signal,
        isLast,
      });
      await response.body?.cancel();
      pause = 0;
    } catch (error) {
      if (!hasWarned) warn(`${messageOf(error)} Uploads go on, less often until one succeeds.`);
      hasWarned = true;
      pause = Math.min(2 * pause + 1, MOST_SKIPPED_TURNS);
    }
    turnsToSkip = pause;
    sending.delete(isLast);
  };
  const timer = setInterval(() => turnsToSkip-- > 0 || send(false), seconds * 1000);
  timer.unref?.();
  const stopListening = onPageHidden(() => send(true));
  const stop = () => {
    clearInterval(timer);
    stopListening();
  };
  return stop;
}
