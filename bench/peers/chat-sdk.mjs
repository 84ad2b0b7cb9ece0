// Vercel's Chat SDK with its Redis state, on the same graph. It reads its tokens, Slack's address
// and REDIS_URL from the environment.
import { createSlackAdapter } from "@chat-adapter/slack";
import { createRedisState } from "@chat-adapter/state-redis";
import { serve } from "@hono/node-server";
import { Chat } from "chat";
import { answer } from "./graph.mjs";

const bot = new Chat({
  userName: "support",
  adapters: { slack: createSlackAdapter() },
  state: createRedisState(),
});
bot.onDirectMessage((thread, { text }) =>
  answer(thread.id, text, (markdown) => thread.post({ markdown })),
);
await bot.initialize();
serve({
  port: Number(process.env.PORT),
  hostname: "127.0.0.1",
  fetch: (request) => bot.webhooks.slack(request),
});
