// For the command line's tests: starts a keyring, and an issuer on request, and takes one order a line until
// its input ends.

import { createInterface } from "node:readline";
import { Keyring } from "./keyring.js";

const keyring = new Keyring();
let issuer;

const orders = {
  keyring: async () => (await keyring.start()).address,
  entries: () => keyring.entries().length,
  empty: () => keyring.empty(),
  lock: () => keyring.lock(),
  issuer: async () => {
    issuer = await new (await import("./issuer.js")).Issuer().start();
    return issuer.url;
  },
  set: (values) => void Object.assign(issuer, values),
  secrets: () => issuer?.secrets ?? [],
  requests: () => issuer.requests.splice(0),
  browse: ({ url, ...how }) => issuer.browse(url, how),
  accepts: (token) => issuer.accepts(token),
  withdraw: () => issuer.withdraw(),
};

try {
  for await (const line of createInterface({ input: process.stdin })) {
    const [order, value] = JSON.parse(line);
    process.stdout.write(`${JSON.stringify((await orders[order](value)) ?? null)}\n`);
  }
} finally {
  issuer?.stop();
  await keyring.stop();
}
