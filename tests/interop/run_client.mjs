// Usage: skillyard run ... -- node run_client.mjs SKILLYARD REVISION
// The official TypeScript SDK's client, as the agent of a run.

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [skillyard, revision] = process.argv.slice(2);
const client = new Client(
  { name: "interop", version: "1" },
  {
    capabilities: { elicitation: { form: {} } },
    versionNegotiation: { mode: revision < "2026-07-28" ? "legacy" : { pin: revision } },
    enforceStrictCapabilities: true,
  },
);
client.onerror = (error) => assert.fail(error);
client.setRequestHandler("elicitation/create", ({ params }) => {
  const choices = params.requestedSchema.properties.answer.enum;
  return choices ? { action: "accept", content: { answer: choices[1] } } : { action: "decline" };
});
await client.connect(new StdioClientTransport({ command: skillyard, args: ["mcp"], env: process.env }));
assert.equal(client.getNegotiatedProtocolVersion(), revision);

const { tools } = await client.listTools();
const { status } = tools.find(({ name }) => name === "update_task").inputSchema.properties;
assert.deepEqual(status, { type: "string", enum: ["in_progress", "blocked", "done", "failed"] });

const call = (name, given) => client.callTool({ name, arguments: given });
const ask = async (given) => (await call("ask_question", given)).structuredContent;

const task = (await call("get_task", {})).structuredContent;
assert.equal(task.goal, "Find bees.");
const contents = [];
for (const { name } of task.assets) contents.push((await call("get_asset_content", { name })).content[1]);
const [text, picture, other] = contents;
assert.deepEqual([text.text, picture.data, other.resource.blob], ["Bees dance.", "iQD/", "AP8="]);
assert.ok((await call("get_asset_content", { name: "skillyard.json" })).isError);

assert.deepEqual(await ask({ question: "Which?", options: ["Red", "Blue"] }), { answered: true, answer: "Blue" });
assert.equal((await ask({ question: "Why?" })).reason, "declined");
await call("update_task", { status: "done", outputs: { sources: [text.text] } });
await client.close();
