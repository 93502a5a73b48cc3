// Stand-ins for GitHub and Slack, which depart from the standard as their documentation describes.

import { createHash, randomBytes } from "node:crypto";

const live = new Set();
let challenge;
let isDeviceAllowed = false;

function issue(issuer, prefix) {
  const token = `${prefix}${randomBytes(18).toString("hex")}`;
  issuer.secrets.push(token);
  live.add(token);
  return token;
}

function sendBack(context) {
  const { redirect_uri, state, code_challenge } = context.query;
  challenge = code_challenge;
  context.redirect(`${redirect_uri}?code=the-code&state=${state}`);
}

const isProven = (form) => createHash("sha256").update(`${form.code_verifier}`).digest("base64url") === challenge;

function slackTokens(issuer) {
  const tokens = { access_token: issue(issuer, "xoxe.xoxp-"), refresh_token: issue(issuer, "xoxe-1-") };
  return { ...tokens, token_type: "user", expires_in: issuer.lifetime };
}

/** Each gives the body. Errors come with status 200, unless it sets another. */
const routes = {
  "GET /github/login/oauth/authorize": ({ context }) => sendBack(context),
  "POST /github/login/device/code": ({ issuer }) => ({
    device_code: "the-device-code",
    user_code: "WDJB-MJHT",
    verification_uri: `${issuer.url}/github/login/device`,
    expires_in: 900,
    interval: 1,
  }),
  "GET /github/login/device": () => "Enter the code",
  "POST /github/login/device": ({ form }) => {
    isDeviceAllowed = form.user_code === "WDJB-MJHT";
    return "Done";
  },
  "POST /github/login/oauth/access_token": ({ issuer, form }) => {
    if (form.device_code && !isDeviceAllowed) return { error: "authorization_pending" };
    if (form.code && form.client_secret !== "hub-s3cret-0f-ours") return { error: "incorrect_client_credentials" };
    if (form.code && !isProven(form)) return { error: "bad_verification_code" };
    return { access_token: issue(issuer, "gho_"), token_type: "bearer", scope: "repo,read:org" };
  },
  "GET /github/api/v3/user": ({ context, bearer }) => {
    const isGood = live.has(bearer) || bearer.startsWith("ghp_good");
    context.status = isGood && context.get("user-agent") ? 200 : 401;
    return isGood ? { login: "ada", name: "Ada" } : { message: "Bad credentials" };
  },
  "DELETE /github/api/v3/applications/hub/token": ({ context, text }) => {
    const isOurs = context.get("authorization") === `Basic ${btoa("hub:hub-s3cret-0f-ours")}`;
    context.status = isOurs && live.delete(JSON.parse(text).access_token) ? 204 : 404;
  },

  "GET /slack/oauth/v2/authorize": ({ context }) => {
    const { scope, user_scope, redirect_uri } = context.query;
    const isDesktop = new URL(redirect_uri).hostname === "localhost";
    return scope || !user_scope || !isDesktop ? "Not allowed" : sendBack(context);
  },
  "POST /slack/api/oauth.v2.access": ({ issuer, form }) => {
    if (form.code) {
      return isProven(form) ? { ok: true, authed_user: slackTokens(issuer) } : { ok: false, error: "invalid_code" };
    }
    const isGood = live.delete(form.refresh_token);
    return isGood ? { ok: true, ...slackTokens(issuer) } : { ok: false, error: "invalid_refresh_token" };
  },
  "GET /slack/api/auth.test": ({ bearer }) =>
    live.has(bearer) ? { ok: true, user: "ada", team: "Engines" } : { ok: false, error: "invalid_auth" },
  "POST /slack/api/auth.revoke": ({ form }) =>
    live.delete(form.token) ? { ok: true, revoked: true } : { ok: false, error: "invalid_auth" },
};

export const isLive = (token) => live.has(token);

export async function answerAsPreset(issuer, context) {
  const text = Buffer.concat(await context.req.toArray()).toString();
  const form = Object.fromEntries(new URLSearchParams(text));
  const bearer = context.get("authorization").replace("Bearer ", "");
  issuer.requests.push([context.path, form.grant_type].join(" ").trim());
  const body = routes[`${context.method} ${context.path}`]?.({ issuer, context, text, form, bearer });
  if (body) context.body = body;
}
