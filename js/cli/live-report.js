// `emheap run --live`: serves the report on loopback, with the recording as it grows.
// js/report/live.ts is the page's side.
import { EventEmitter, once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { newAnalyzer } from "../analysis/open.js";
import { openMapped } from "../analysis/source-maps.js";
import { reportPage } from "./report-page.js";
import { collectSources } from "./report-sources.js";

// The longest that a command which is about to exit waits for its pages.
const HANDOVER_MS = 5000;

export class LiveReport {
  /** Whether the app has ended, so that the page can stop asking for more. */
  isOver = false;
  /** How many pages have been loaded, and have not yet had the recording's end. */
  followers = 0;
  events = new EventEmitter();
  /**
   * The recording's path, once there is one.
   * @type {() => string | undefined}
   */
  findRecording = () => undefined;

  /** @param {{sourceRoot?: string[], sources: boolean}} options */
  constructor({ sourceRoot = ["."], sources }) {
    this.roots = sources ? sourceRoot : undefined;
  }

  read() {
    const path = this.findRecording();
    return path ? fs.readFileSync(path) : Buffer.alloc(0);
  }

  /**
   * Serves the finished recording from now on. Resolves once the open pages have it, because a page
   * that lacks the end cannot tell a finished run from a crash.
   * @param {string} path
   */
  async finish(path) {
    this.isOver = true;
    this.findRecording = () => path;
    if (this.followers > 0) await Promise.race([once(this.events, "done"), sleep(HANDOVER_MS)]);
  }

  /**
   * @param {URL} url
   * @param {string} page
   * @param {import("node:http").ServerResponse} response
   */
  answer(url, page, response) {
    if (url.pathname === "/") {
      this.followers++;
      response.writeHead(200, { "Content-Type": "text/html" }).end(page);
    } else if (url.pathname === "/recording") {
      const headers = { "Emheap-Over": String(this.isOver), "Cache-Control": "no-store" };
      // The finished recording is sent whole, because its end and its frames have been written anew.
      const from = this.isOver ? 0 : Number(url.searchParams.get("from")) || 0;
      const rest = this.read().subarray(from);
      response.writeHead(200, headers).end(rest);
    } else if (url.pathname === "/done") {
      response.end(() => --this.followers > 0 || this.events.emit("done"));
    } else if (url.pathname === "/sources") {
      const { roots } = this;
      const { frames, fromMaps } = openMapped(newAnalyzer(), "", this.read()).file;
      response.end(JSON.stringify(roots ? collectSources(frames, roots, fromMaps.sources) : null));
    } else {
      response.writeHead(404).end();
    }
  }

  /**
   * Starts the server, and returns its URL.
   * @param {string} name the report's title
   */
  async start(name) {
    const page = reportPage(
      { name, sources: this.roots ? collectSources([], this.roots) : null, isLive: true },
      Buffer.alloc(0),
    );
    const server = createServer((request, response) => {
      // Guards against DNS rebinding, by which another site's name resolves to loopback.
      if (!/^(127\.0\.0\.1|localhost):\d+$/.test(request.headers.host ?? ""))
        return void response.writeHead(403).end();
      try {
        this.answer(new URL(request.url ?? "/", "http://localhost"), page, response);
      } catch {
        // The recording is not readable yet, or is being moved. The page asks again.
        response.writeHead(503).end();
      }
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
  }
}
