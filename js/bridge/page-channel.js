// How a module in a plain Worker and its page talk; js/page/index.js is the page's side.
//
// They use a BroadcastChannel, so that the app's own onmessage handlers see nothing. Every tab of the
// origin hears it, so the page puts its id into the URL of each worker that it starts.

/**
 * A request has a format, and an answer has a file. A worker with no id serves any page.
 * @typedef {{page?: string, format?: import("../api.js").Format, hotkey?: boolean, file?: import("./types.js").SavedFile}} PageMessage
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
