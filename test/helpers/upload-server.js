// A local server that keeps every POST as it came, for tests of how uploads are sent.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/** Listens for the length of a test. Set `status` to change its answers; with 0 it gives none. */
export async function startUploadServer(t) {
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    response.setHeader("Access-Control-Allow-Origin", "*");
    response.setHeader("Access-Control-Allow-Headers", "authorization, content-type");
    if (!body || request.method === "OPTIONS") return response.end();
    state.posts.push({ path: request.url, headers: request.headers, body });
    if (state.status) response.writeHead(state.status, { Connection: "close" }).end();
    server.emit("post");
  });
  const close = () => server.close().closeAllConnections();
  t.after(close);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const state = {
    url: `http://127.0.0.1:${server.address().port}`,
    status: 200,
    posts: [],
    close,
    /** Waits until this many posts have come. */
    async received(count) {
      while (state.posts.length < count)
        await once(server, "post", { signal: AbortSignal.timeout(120_000) });
      return state.posts;
    },
  };
  return state;
}
