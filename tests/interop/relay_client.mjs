// Uses the reference server through its relay, with the official client. Usage: node relay_client.mjs NAME
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "test", version: "1" });
const args = ["server", "relay", process.argv[2]];
await client.connect(new StdioClientTransport({ command: "skillyard", args, env: process.env }));

const { tools } = await client.listTools();
assert.deepEqual(
  tools.map(({ name }) => name),
  ["echo", "get-sum", "trigger-long-running-operation"],
);
const sum = await client.callTool({ name: "get-sum", arguments: { a: 2, b: 40 } });
assert.match(sum.content[0].text, /42/);
assert.equal((await client.callTool({ name: "get-sum", arguments: { a: "two" } })).isError, true);
await assert.rejects(client.callTool({ name: "get-env" }), { code: -32602 });

const steps = [];
const slow = { name: "trigger-long-running-operation", arguments: { duration: 0.6, steps: 3 } };
await client.callTool(slow, undefined, { onprogress: ({ progress }) => steps.push(progress) });
assert.equal(steps[0], 1);
await client.close();
