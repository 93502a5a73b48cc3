import path from "node:path";
import { Issuer } from "../support/accounts/issuer.js";
import { Keyring } from "../support/accounts/keyring.js";
import { ROOT } from "../support/home.js";
import { modelFiles } from "../support/model.js";

const TOOLS = [
  ["find", "Finds notes by their words.", true],
  ["wipe", "Deletes every note.", false],
].map(([name, description, readOnlyHint]) => ({
  name,
  description,
  inputSchema: { type: "object" },
  annotations: { readOnlyHint },
}));

/** Settings, the sentence model, connections and MCP servers. */
export async function settings(tour) {
  const { home, desktop } = tour;
  const [keyring, issuer] = [new Keyring(), new Issuer()];
  tour.atEnd(() => Promise.all([keyring.stop(), issuer.stop()]));
  await Promise.all([keyring.start(), issuer.start()]);
  home.folder(".codex");
  home.skill("mine", "digest", "Writes a digest.", "Write.", "connects: [github, wiki]\n");
  home.cli("add", "mine", "--install", "--yes");
  for (const body of ["First", "Second"]) home.publish("rota", body);
  const window = await tour.begin({ DBUS_SESSION_BUS_ADDRESS: keyring.address });

  await window.click("Settings");
  await tour.stop("top", "[data-connection]");
  await window.click("Add a folder");
  await tour.glance("add-agent");
  await window.click("Download 570 MB");
  await tour.stop("model-failed", "main [role=alert]");
  const files = modelFiles("umbrella", "brolly");
  desktop.answer = ({ url }, response) => response.end(files[path.basename(url)]);
  await window.click("Download 570 MB");
  await window.click("Turn off");
  await window.click("Turn on");
  await window.click("Delete the download…");
  await tour.stop("model-delete", ".dialog");
  await window.confirm("Delete");
  await window.command("Register with Claude Code");
  await window.command("Agents may install");
  await window.click("Other agents, and the HTTP API");
  await tour.scrollTo('[aria-label="Access for agents"]');
  await tour.stop("access", '[aria-label="Agents may install"][aria-checked="true"]');
  await window.command("Clean up the Library");
  await tour.stop("clean-up", ".dialog .facts");
  await window.confirm("Clean up");

  await tour.dismiss();
  await window.click("Connect GitHub");
  await window.fill("Access token", "ghp_goodR4nd0mT0kenOfAda7731");
  await window.click("More options");
  await window.fill("Your own server", `${issuer.url}/github`);
  await tour.stop("connect", ".connect-more");
  await window.confirm("Connect");
  await tour.dismiss();
  await window.click("Connect wiki");
  await window.click("Device code");
  await window.fill("Server", issuer.url);
  await window.fill("Client id", "public");
  await tour.stop("sign-in", ".connect-pair");
  await window.click("Sign in");
  await tour.glance("device-code", ".user-code", { busy: true });
  await window.click("More for GitHub");
  await window.click("Revoke…");
  await tour.glance("revoke");

  const script = (content) => home.write("notes.json", JSON.stringify({ tools: TOOLS, ...content }));
  await window.command("Add an MCP server");
  await window.fill("Command", `python3 ${ROOT}tests/support/mcp_server.py ${script({ fault: "crash" })}`);
  await window.click("List tools");
  await tour.stop("server-failed", ".dialog [role=alert]");
  script({});
  await window.click("List tools");
  await tour.stop("tools", ".tool-list");
  await window.confirm("Approve 1 tool");
  await tour.stop("server", ".server-card");
  await window.click("Settings");
  await window.find("[data-server]");
  await tour.dismiss();
  await tour.scrollTo('[aria-label="Connections"]');
  await tour.stop("bottom", "[data-server]");
}
