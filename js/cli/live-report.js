// `emheap run --live`: serves the report on loopback, with the recording as it grows.
// js/report/live.ts is the page's side.
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { newAnalyzer } from "../analysis/open.js";
import { openMapped } from "../analysis/source-maps.js";
import { reportPage } from "./report-page.js";
import { collectSources } from "./report-sources.js";

export class LiveReport {
  /** Whether the app has ended, so that the page can stop asking for more. */
  isOver = false;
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
   * @param {URL} url
   * @param {string} page
   * @param {import("node:http").ServerResponse} response
   */
  answer(url, page, response) {
    if (url.pathname === "/") {
      response.writeHead(200, { "Content-Type": "text/html" }).end(page);
    } else if (url.pathname === "/recording") {
      const headers = { "Emheap-Over": String(this.isOver), "Cache-Control": "no-store" };
      // The finished recording is sent whole, because source maps have changed its frames.
      const from = this.isOver ? 0 : Number(url.searchParams.get("from")) || 0;
      response.writeHead(200, headers).end(this.read().subarray(from));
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
