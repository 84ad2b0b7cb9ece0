// The textbook agent: a model node, a tool node and MemorySaver. It does not stream tokens.
import { tool } from "@langchain/core/tools";
import { MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";

const { OPENAI_MODEL, SHOP_URL } = process.env;
const SYSTEM = { role: "system", content: "You are a customer support agent. Be brief." };

const lookUp = tool(async ({ order }) => (await fetch(`${SHOP_URL}/orders/${order}`)).text(), {
  name: "look_up_order",
  description: "Look up an order.",
  schema: z.object({ order: z.string() }),
});
const model = new ChatOpenAI({ model: OPENAI_MODEL }).bindTools([lookUp]);

const graph = new StateGraph(MessagesAnnotation)
  .addNode("agent", async ({ messages }) => ({
    messages: [await model.invoke([SYSTEM, ...messages])],
  }))
  .addNode("tools", new ToolNode([lookUp]))
  .addEdge(START, "agent")
  .addConditionalEdges("agent", toolsCondition)
  .addEdge("tools", "agent")
  .compile({ checkpointer: new MemorySaver() });

/** Runs one turn, and posts a message for each node. */
export async function answer(thread_id, content, post) {
  const input = { messages: [{ role: "user", content }] };
  const updates = await graph.stream(input, { configurable: { thread_id }, streamMode: "updates" });
  for await (const { agent } of updates) {
    await post(agent ? agent.messages[0].content || "Looking that up…" : "Found it…");
  }
}
