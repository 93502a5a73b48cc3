import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, test } from "node:test";
import { CLIENT_SECRET, Issuer } from "./support/accounts/issuer.js";
import { Keyring } from "./support/accounts/keyring.js";
import { Desktop } from "./support/desktop.js";
import { until } from "./support/until.js";

const TOKEN = "ghp_goodR4nd0mT0kenOfAda7731";
const [desktop, keyring, issuer] = [new Desktop(), new Keyring(), new Issuer()];
const { home } = desktop;
let window;

before(async () => {
  await Promise.all([keyring.start(), issuer.start()]);
  await desktop.start({ DBUS_SESSION_BUS_ADDRESS: keyring.address });
  window = await desktop.begin();
});
after(() => Promise.all([desktop.stop(), keyring.stop(), issuer.stop()]));

const row = (name) => `[data-connection="${name}"]`;

test("installing asks once for each connection, and declining still installs", async () => {
  home.skill("mine", "digest", "Writes a digest.", "Write.", "connects: [github, wiki]\n");
  home.cli("add", "mine");
  await window.fill("Search skills", "digest");
  await window.select("digest");
  await window.sees(".detail", /Writes a digest/);
  await window.click("Install", ".detail");
  await window.sees(".dialog", /Connect GitHub.*Needed by digest.*1 of 2/);
  await window.fill("Access token", TOKEN);
  await window.click("More options");
  await window.fill("Your own server", `${issuer.url}/github`);
  await window.click("Connect");
  await window.sees(".dialog", /Connect wiki.*2 of 2/);
  assert.equal(await window.property("Access token", "value"), "");
  await window.confirm("Not now");
  assert.equal(home.has(".claude/skills/digest/SKILL.md"), true);
  await window.sees(".connection-states", /GitHubconnected.*wikinot connected/);
});

test("a problem's fix signs in with the browser", async () => {
  await window.command("Check for problems");
  await window.click("Connect…");
  await window.click("Browser");
  await window.fill("Server", "http://example.invalid");
  await window.fill("Client id", "confidential");
  await window.fill("Client secret", CLIENT_SECRET);
  await window.click("Sign in");
  await window.sees(".dialog [role=alert]", /unencrypted/);
  await window.fill("Server", issuer.url);
  await window.click("Sign in");
  await issuer.browse(await until("the browser", () => home.read("opened").trim()));
  await window.sees(".status-bar", /No problems/);
  await window.confirm("Close");
});

test("Settings lists and tests them, and a sign-in by code can be stopped", async () => {
  await window.command("Go to Settings");
  await window.sees(row("wiki"), /connected.*ada@example.org.*system keyring.*WIKI_TOKEN.*digest/);
  await window.click("Test GitHub");
  await window.sees(".toast", /GitHub works, as ada/);

  await issuer.withdraw();
  await window.click("Test wiki");
  await window.sees(row("wiki"), /no longer works/);
  await window.click("Connect wiki");
  await window.click("Device code");
  await window.click("Sign in");
  await window.click("Stop");
  await window.click("Sign in");
  await window.find(".user-code");
  await issuer.browse(`${issuer.url}/device`, { code: (await window.texts(".user-code"))[0] });
  await window.gone(".dialog");
  await window.sees(row("wiki"), /^wikiconnected/);
});

test("revoking asks first, offers no undo, and leaves no secret anywhere", async () => {
  await window.click("More for wiki");
  await window.click("Revoke…");
  await window.sees(".dialog", /cannot be undone.*ended at wiki.*Needed by digest/);
  assert.equal(keyring.entries().length, 2);
  await window.confirm("Revoke");
  await window.sees(".toast", /^Revoked the connection to wiki$/m);
  await window.sees(row("wiki"), /not connected/);
  assert.equal(keyring.entries().length, 1);
  for (const token of issuer.secrets) assert.equal(await issuer.accepts(token), false);

  const files = fs.readdirSync(home.root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { parentPath, name } of files) {
    const bytes = fs.readFileSync(`${parentPath}/${name}`);
    for (const secret of [TOKEN, CLIENT_SECRET, ...issuer.secrets]) {
      assert.ok(!bytes.includes(secret) && !bytes.includes(secret, 0, "utf16le"), `${name} holds a secret`);
    }
  }
});
