// For a page whose profiled module lives in a Worker: `import "emheap/page"` gives it the hotkey,
// downloadSnapshot, and the downloads that the worker starts itself. The worker's uploadEvery also
// learns when the page is hidden. js/bridge/page-channel.js is the worker's side.
//
// A page with no bundler loads this file by its path, so every import here, and in what it imports,
// must be a relative one.
import { listenForHotkey } from "../bridge/hotkey.js";
import { onPageHidden, PAGE_CHANNEL, PAGE_TAG } from "../bridge/page-channel.js";
import { download } from "../bridge/save.js";

// Every tab of the origin hears the channel, so messages carry this id.
const page = crypto.getRandomValues(new Uint32Array(2)).join("-");
const channel = new BroadcastChannel(PAGE_CHANNEL);

channel.onmessage = (
  /** @type {MessageEvent<import("../bridge/page-channel.js").PageMessage>} */ { data },
) => {
  if (data.file && (data.page ?? page) === page) download(data.file);
};

// Gives each new worker the page's id, in the fragment of its URL.
globalThis.Worker = new Proxy(Worker, {
  construct(target, [url, ...rest], newTarget) {
    const canTag = (typeof url === "string" || url instanceof URL) && !/#|^data:/.test(`${url}`);
    return Reflect.construct(target, [canTag ? url + PAGE_TAG + page : url, ...rest], newTarget);
  },
});

/** @type {typeof import("./page.d.ts").downloadSnapshot} */
export function downloadSnapshot(format = "speedscope") {
  channel.postMessage({ page, format });
}

if (!("downloadSnapshot" in globalThis)) Object.assign(globalThis, { downloadSnapshot });
listenForHotkey(() => channel.postMessage({ page, format: "speedscope", hotkey: true }));
onPageHidden(() => channel.postMessage({ page, isHidden: true }));
