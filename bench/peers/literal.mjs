// The literal design: a Bolt listener that calls the graph.
import { App } from "@slack/bolt";
import { answer } from "./graph.mjs";

const { PORT, SLACK_API_URL, SLACK_BOT_TOKEN, SLACK_SIGNING_SECRET } = process.env;

const app = new App({
  token: SLACK_BOT_TOKEN,
  signingSecret: SLACK_SIGNING_SECRET,
  clientOptions: { slackApiUrl: SLACK_API_URL },
});
app.message(({ message, say }) => answer(message.channel, message.text, say));
await app.start({ port: Number(PORT), host: "127.0.0.1" });
