// How a module in a plain Worker and its page talk; js/page/index.js is the page's side.
//
// They use a BroadcastChannel, so that the app's own onmessage handlers see nothing. Every tab of the
// origin hears it, so the page puts its id into the URL of each worker that it starts.

/**
 * A request has a format, and an answer has a file. The page also says when it is hidden. A worker
 * with no id serves any page.
 * @typedef {{page?: string, isHidden?: boolean, format?: import("../api.js").Format, hotkey?: boolean, file?: import("./types.js").SavedFile}} PageMessage
 */

export const PAGE_CHANNEL = "emheap:page";
export const PAGE_TAG = "#emheap-page=";

/** @type {string | undefined} */
let askingPage;

function ownPage() {
  return globalThis.location?.href.split(PAGE_TAG)[1];
}

/** @param {import("./types.js").SavedFile} file */
export function sendToPage(file) {
  const channel = new BroadcastChannel(PAGE_CHANNEL);
  channel.postMessage({ page: ownPage() ?? askingPage, file });
  channel.close();
}

/** @param {(format: import("../api.js").Format, hotkey: boolean) => void} download */
export function listenToPage(download) {
  new BroadcastChannel(PAGE_CHANNEL).onmessage = (
    /** @type {MessageEvent<PageMessage>} */ event,
  ) => {
    const { page, format, hotkey } = event.data;
    if (!format || (ownPage() ?? page) !== page) return;
    askingPage = page;
    download(format, hotkey ?? false);
    askingPage = undefined;
  };
}

/**
 * Calls `act` when the page is hidden or closed, which is the last moment that it can count on.
 * Returns a function that ends this.
 * @param {() => void} act
 */
export function onPageHidden(act) {
  if ("WorkerGlobalScope" in globalThis) {
    const channel = new BroadcastChannel(PAGE_CHANNEL);
    channel.onmessage = (/** @type {MessageEvent<PageMessage>} */ { data }) => {
      if (data.isHidden && (ownPage() ?? data.page) === data.page) act();
    };
    return () => channel.close();
  }
  if (typeof document === "undefined") return () => {};
  /** @param {Event} event */
  const listener = ({ type }) => (type === "pagehide" || document.hidden) && act();
  const types = ["visibilitychange", "pagehide"];
  for (const type of types) addEventListener(type, listener, true);
  return () => {
    for (const type of types) removeEventListener(type, listener, true);
  };
}
