// Usage: node sdk_client.mjs SKILLYARD REVISION
// The official TypeScript SDK's client, against `skillyard mcp` in a scratch home.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [skillyard, revision] = process.argv.slice(2);
const user = (...words) => JSON.parse(execFileSync(skillyard, [...words, "--json"], { maxBuffer: 1e9 }));

const changes = new EventEmitter();
const onChanged = (error, tools) => changes.emit(error ? "error" : "tools", error ?? tools);
const client = new Client(
  { name: "interop", version: "1" },
  {
    versionNegotiation: { mode: revision < "2026-07-28" ? "legacy" : { pin: revision } },
    enforceStrictCapabilities: true,
    listChanged: { tools: { onChanged } },
  },
);
client.onerror = (error) => assert.fail(error);
await client.connect(new StdioClientTransport({ command: skillyard, args: ["mcp"], env: process.env }));
assert.equal(client.getNegotiatedProtocolVersion(), revision);

const called = new Set();
async function call(name, given) {
  const result = await client.callTool({ name, arguments: given });
  assert.ok(!result.isError, JSON.stringify(result));
  called.add(name);
  return result.structuredContent ?? result.content[0].text;
}

async function toolsAfter(...words) {
  const changed = once(changes, "tools", { signal: AbortSignal.timeout(120_000) });
  user(...words);
  return (await changed)[0];
}

const names = (items) => items.map(({ name }) => name);
const reading = (await client.listTools()).tools;
assert.ok(reading.every(({ annotations }) => annotations.readOnlyHint));
assert.equal((await call("list_skills", { limit: 3 })).next_offset, 3);
assert.ok(names((await call("search_skills", { query: "pdf" })).skills).includes("pdf-extract"));
assert.equal((await call("match_skills", { request: "Get the tables out of this PDF" })).matches[0].name, "pdf-extract");
assert.match(await call("read_skill", { name: "pdf-extract" }), /references\/tables\.md/);
const refused = await client.callTool({ name: "install_skills", arguments: { names: ["translate"] } });
assert.equal(refused.structuredContent.error.code, "not_allowed");

const all = await toolsAfter("mcp", "allow", "install", "edit", "publish");
assert.deepEqual(names(all.filter(({ annotations }) => annotations.readOnlyHint)), names(reading));
await call("install_skills", { names: ["translate", "pdf-extract"] });
await call("uninstall_skills", { names: ["translate"] });
await call("create_skill", { name: "rota", text: "---\nname: rota\ndescription: Plans a rota.\n---\nWeekly.\n" });
await call("edit_skill", { name: "rota", replace: "Weekly", text: "Daily" });
assert.equal((await call("publish_skill", { name: "rota", notes: "First" })).version, "1");
assert.deepEqual(called, new Set(names(all)));
assert.deepEqual(new Set(user("log", "--limit", "5").operations.map(({ actor }) => actor)), new Set(["agent"]));
assert.deepEqual(await toolsAfter("mcp", "deny", "install", "edit", "publish"), reading);

// The SDK checks each entry against the specification, and each file's size, digest and header against its entry.
const extension = new SkillsClient(client);
assert.ok(extension.supported);
const { skills } = await extension.list();
const served = skills.map(({ frontmatter }) => frontmatter.name);
for (const name of ["report", "rota", "pdf-extract"]) assert.ok(served.includes(name), name);
assert.ok(!served.includes("translate"));
let files = 0;
for (const skill of skills) {
  assert.deepEqual((await extension.get(skill.uri)).skill, skill);
  for (const { uri } of skill.resources) {
    const file = await extension.read(skill, uri);
    const linked = readFileSync(`.claude/skills/${decodeURIComponent(uri.slice("skill://".length))}`);
    assert.ok(file.verified && linked.equals(file.bytes), uri);
    files += 1;
  }
}
assert.deepEqual(names((await client.listResources()).resources), served);
await assert.rejects(extension.get("skill://translate/SKILL.md"), { code: -32602 });
await assert.rejects(client.readResource({ uri: "skill://rota/missing.md" }), { code: -32602 });
await client.close();
console.log(`${revision}: ${called.size} tools, ${skills.length} skills, ${files} files`);
