// Stands in for the users of chat.c, and for the server that keeps their uploads in uploads/.
//
//     node chat-users.mjs SCRIPT RELEASE MINUTES…     a session for each number of minutes
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const [script, release, ...sessions] = process.argv.slice(2);

mkdirSync("uploads", { recursive: true });
const server = createServer(async (request, response) => {
  writeFileSync(`uploads/${randomUUID()}.pb`, await buffer(request));
  response.writeHead(204, { Connection: "close" }).end();
});
await once(server.listen(0, "127.0.0.1"), "listening");

// So that nobody has to wait, each session is played on a clock that is set back by its length.
let minutesLeft = 0;
performance.now = () => -60_000 * minutesLeft;

const { default: create } = await import(pathToFileURL(script).href);
for (minutesLeft of sessions.map(Number)) {
  const app = await create();
  app.emheap.setLabels({ release });
  while (minutesLeft-- > 0) {
    app._receive_message();
    await app.emheap.upload(`http://127.0.0.1:${server.address().port}`, "pprof");
  }
}
server.close();
