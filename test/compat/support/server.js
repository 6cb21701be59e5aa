// Web servers on loopback.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Resolves to the server's address. The server does not keep the process alive. */
export async function listen(answer) {
  const server = createServer(answer).unref();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Serves a folder, with the header that collectCpuSamples needs. */
export function serve(folder) {
  return listen(async (request, response) => {
    const path = join(folder, new URL(request.url, "http://localhost").pathname);
    const body = await readFile(path).catch(() => undefined);
    response.setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream");
    response.setHeader("Document-Policy", "js-profiling");
    response.writeHead(body ? 200 : 404).end(body);
  });
}
