import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import Provider from "oidc-provider";
import { answerAsPreset, isLive } from "./presets.js";

export const CLIENT_SECRET = "Zq81-kept/by+the client";

// It has advice about running in production.
for (const level of ["info", "warn"]) {
  const print = console[level];
  console[level] = (...words) => /oidc-provider/.test(words[0]) || print(...words);
}

const client = (client_id, more) => ({
  client_id,
  application_type: "native",
  redirect_uris: ["http://127.0.0.1/callback"],
  grant_types: ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"],
  id_token_signed_response_alg: "ES256",
  ...more,
});

const page = (context) => {
  context.body = "Done";
};

const settings = () => ({
  clients: [
    client("public", { token_endpoint_auth_method: "none" }),
    client("confidential", { client_secret: CLIENT_SECRET }),
  ],
  jwks: { keys: [generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["test"] },
  claims: { email: ["email"] },
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId, email: "ada@example.org" }) }),
  features: {
    devInteractions: { enabled: false },
    revocation: { enabled: true },
    deviceFlow: { enabled: true, successSource: page },
  },
  pkce: { required: () => true },
  // Using one twice then ends the whole grant.
  rotateRefreshToken: true,
  ttl: { AccessToken: 3600, DeviceCode: 600, Grant: 3600, IdToken: 3600, Interaction: 600, Session: 3600 },
});

/** The real oidc-provider, with one user. Under other paths it stands in for the presets' providers. */
export class Issuer {
  /** Every token that it has handed out. */
  secrets = [];
  /** Path and grant type of each request to an endpoint that takes secrets. */
  requests = [];
  /** What it says that tokens last, in seconds. */
  lifetime = 3600;
  /** While set, those endpoints answer with this status, and quote all that they were sent. */
  outage = null;
  #allows = true;
  #server = http.createServer();
  #provider;

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    this.#provider = new Provider(this.url, settings());
    this.#provider.use((context, next) => this.#around(context, next));
    this.#server.on("request", this.#provider.callback());
    return this;
  }

  async #around(context, next) {
    if (context.path.startsWith("/interaction/")) return context.redirect(await this.#consent(context));
    if (/^\/(github|slack)\//.test(context.path)) return answerAsPreset(this, context);
    const takesSecrets = ["/token", "/token/revocation", "/me"].includes(context.path);
    if (takesSecrets && this.outage) {
      const sent = `${context.get("authorization")} ${Buffer.concat(await context.req.toArray())}`;
      context.status = this.outage;
      context.body = { error: "echo", error_description: `You sent ${sent.replaceAll(/[&=]/g, " ")}` };
      return;
    }
    await next();
    if (takesSecrets) this.requests.push([context.path, context.oidc?.params?.grant_type].join(" ").trim());
    // The standard five seconds between polls would only slow the tests.
    if (context.body?.device_code) context.body.interval = 1;
    if (!context.body?.access_token) return;
    context.body.expires_in = this.lifetime;
    this.secrets.push(...[context.body.access_token, context.body.refresh_token].filter(Boolean));
  }

  async #consent({ req, res }) {
    const { params } = await this.#provider.interactionDetails(req, res);
    if (!this.#allows) return this.#provider.interactionResult(req, res, { error: "access_denied" });
    const grant = new this.#provider.Grant({ accountId: "ada", clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    const result = { login: { accountId: "ada" }, consent: { grantId: await grant.save() } };
    return this.#provider.interactionResult(req, res, result);
  }

  /** Does in a browser what the user would: opens `url`, types `code` if asked, and allows access or not. */
  async browse(url, { code, allows = true } = {}) {
    this.#allows = allows;
    const cookies = new Map();
    const visit = async (address, form) => {
      const headers = { cookie: [...cookies.values()].join("; ") };
      const sent = form && { method: "POST", body: new URLSearchParams(form) };
      const response = await fetch(address, { headers, redirect: "manual", ...sent });
      for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
      const text = await response.text();
      const next = response.headers.get("location");
      return next ? visit(new URL(next, address)) : { status: response.status, text };
    };
    const first = await visit(url);
    if (!code) return first;
    return visit(url, { xsrf: first.text.match(/name="xsrf" value="(\w+)"/)?.[1], user_code: code, confirm: "yes" });
  }

  async accepts(token) {
    const { AccessToken, RefreshToken } = this.#provider;
    return isLive(token) || Boolean((await AccessToken.find(token)) ?? (await RefreshToken.find(token))?.isValid);
  }

  /** As the user would on the provider's own site. */
  async withdraw() {
    const { AccessToken, RefreshToken } = this.#provider;
    for (const secret of this.secrets) {
      for (const kind of [AccessToken, RefreshToken]) await (await kind.find(secret))?.destroy();
    }
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
