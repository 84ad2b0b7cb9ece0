import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { Endpoint } from "../../src/agent/model/endpoint.ts";
import { toFailure } from "../../src/agent/model/failure.ts";
import { until } from "../support/wait.ts";

const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
const say = (content) => event({ choices: [{ delta: { content } }] });
const FINISH = event({ choices: [{ delta: {}, finish_reason: "stop" }] });
const WHOLE = `${say("Five days.")}${FINISH}data: [DONE]\n\n`;

/** A server that writes whatever bytes the test likes, and the model client on it. */
async function open(respond) {
  const seen = { requests: 0, sockets: [] };
  const server = createServer(async (request, response) => {
    await text(request);
    respond(response, ++seen.requests, request);
  }).on("connection", (socket) => seen.sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const endpoint = new Endpoint({ name: "main", baseUrl });
  const current = { turn: 1, question: "How long?", rounds: [] };
  const ask = (more = {}) =>
    endpoint
      .complete({
        prompt: { system: "", past: [], current, context: [] },
        tools: [],
        signal: new AbortController().signal,
        limitMs: 600_000,
        silenceMs: 600_000,
        draft() {},
        ...more,
      })
      .catch((error) => toFailure(error, false));
  const hungUp = () => until(() => seen.sockets.every(({ destroyed }) => destroyed), "a hang-up");
  return { ask, seen, hungUp };
}

test("calls share a connection", async () => {
  const { ask, seen } = await open((response) => response.end(WHOLE));
  for (let n = 0; n < 3; n++) expect((await ask()).text).toBe("Five days.");
  expect(seen.sockets).toHaveLength(1);
});

test("a kept connection that the server has dropped costs no try", async () => {
  const { ask } = await open((response, n) => (n === 2 ? response.destroy() : response.end(WHOLE)));
  await ask();
  expect(await ask()).toMatchObject({ text: "Five days." });
});

test("a new connection that is dropped is a failure", async () => {
  const { ask, seen } = await open((response) => response.destroy());
  expect(await ask()).toMatchObject({ kind: "passing" });
  expect(seen.requests).toBe(1);
});

test("a kept connection that is reset in mid-answer is a failure, and is not asked again", async () => {
  const { ask, seen } = await open((response, n) =>
    n === 2 ? response.write(say("Five days. And")) : response.end(WHOLE),
  );
  await ask();
  const draft = () => seen.sockets[0].resetAndDestroy();
  expect(await ask({ draft })).toMatchObject({ kind: "passing" });
  await ask();
  expect(seen.requests).toBe(3);
});

test("a server that compresses unless it is told not to is understood", async () => {
  const { ask } = await open((response, _, { headers }) => {
    if (headers["accept-encoding"] === "identity") response.end(WHOLE);
    else response.setHeader("content-encoding", "gzip").end(gzipSync(WHOLE));
  });
  expect(await ask()).toMatchObject({ text: "Five days." });
});

test("characters split between writes, comments and an unended last event are read", async () => {
  const { ask } = await open((response) => {
    for (const byte of Buffer.from(`: ping\n\n${say("五天。")}${FINISH.trim()}`)) {
      response.write(Buffer.of(byte));
    }
    response.end();
  });
  expect((await ask()).text).toBe("五天。");
});

test.each([
  ["an error", event({ error: { message: "Out of memory" } })],
  ["what is not JSON", "data: <html>\n\n"],
  ["an endless line", `data: ${"x".repeat(2_500_000)}`],
])("%s in the stream fails the call, whatever follows, and hangs up", async (_, fault) => {
  const { ask, hungUp } = await open((response) => {
    for (const part of [say("Refunds take"), fault, say(" years."), FINISH]) response.write(part);
  });
  expect(await ask()).toMatchObject({ kind: "passing" });
  await hungUp();
});

test("giving up in mid-stream hangs up", async () => {
  const { ask, hungUp } = await open((response) => response.write(say("One. Two")));
  const stop = new AbortController();
  const draft = () => stop.abort(new Error("folded"));
  expect(await ask({ signal: stop.signal, draft })).toMatchObject({ detail: "folded" });
  await hungUp();
});

test("an answer is whole at its last event, though the server leaves the stream open", async () => {
  const { ask, hungUp } = await open((response) => response.write(WHOLE));
  expect((await ask()).text).toBe("Five days.");
  await hungUp();
});

test("a redirect is named as the cause", async () => {
  const { ask } = await open((response) => response.writeHead(308, { location: "/v2" }).end());
  expect(await ask()).toMatchObject({
    kind: "lasting",
    message: expect.stringMatching(/redirect/),
  });
});
