// Serves a folder on loopback, with the headers that threads and collectCpuSamples need.
import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

/**
 * @param {string} folder
 * @param {number} [port]
 */
export async function serve(folder, port = 0) {
  const send = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    response.setHeader("Document-Policy", "js-profiling");
    send(request, response, () => {
      response.writeHead(request.url === "/favicon.ico" ? 204 : 404).end();
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
