// The literal design's HTTP calls, with no framework and nothing stored but a list of messages.
import { createHmac } from "node:crypto";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";

const { env } = process;
const parameters = { type: "object", properties: { order: { type: "string" } } };
const tools = [{ type: "function", function: { name: "look_up_order", parameters } }];
const histories = new Map();

function call(url, token, body) {
  const options = { method: body ? "POST" : "GET", headers: { authorization: `Bearer ${token}` } };
  return new Promise((resolve, reject) => {
    request(url, options, (response) => resolve(text(response)))
      .on("error", reject)
      .end(body);
  });
}

async function answer({ channel, text: content }) {
  const post = (text) =>
    call(
      `${env.SLACK_API_URL}chat.postMessage`,
      env.SLACK_BOT_TOKEN,
      String(new URLSearchParams({ channel, text })),
    );
  const messages = histories.get(channel) ?? [{ role: "system", content: "Be brief." }];
  histories.set(channel, messages);
  messages.push({ role: "user", content });
  for (;;) {
    const body = JSON.stringify({ model: env.OPENAI_MODEL, messages, tools });
    const reply = await call(`${env.OPENAI_BASE_URL}/chat/completions`, env.OPENAI_API_KEY, body);
    const { message } = JSON.parse(reply).choices[0];
    messages.push(message);
    await post(message.content || "Looking that up…");
    if (!message.tool_calls) return;
    const [{ id, function: given }] = message.tool_calls;
    const found = await call(`${env.SHOP_URL}/orders/${JSON.parse(given.arguments).order}`);
    messages.push({ role: "tool", tool_call_id: id, content: found });
    await post("Found it…");
  }
}

createServer(async (incoming, response) => {
  const body = await text(incoming);
  const signed = `v0:${incoming.headers["x-slack-request-timestamp"]}:${body}`;
  const digest = createHmac("sha256", env.SLACK_SIGNING_SECRET).update(signed).digest("hex");
  if (incoming.headers["x-slack-signature"] !== `v0=${digest}`)
    return response.writeHead(401).end();
  response.end();
  const { event } = JSON.parse(body);
  if (event?.user && !event.bot_id) await answer(event);
}).listen(Number(env.PORT), "127.0.0.1");
