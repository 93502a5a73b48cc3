import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";

const tagOf = (bytes) => `"${createHash("md5").update(bytes).digest("hex")}"`;

/** Stands in for an S3 store that checks no signature. `make interop` tests the core against a real one. */
export function bucketOf(objects) {
  return async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://bucket");
    const body = await buffer(request);
    const held = objects.get(pathname);
    const { "if-match": wanted, "if-none-match": unwanted } = request.headers;
    if (searchParams.has("list-type")) return response.end("<ListBucketResult></ListBucketResult>");
    if (request.method === "PUT") {
      if ((unwanted && held) || (wanted && (!held || wanted !== tagOf(held)))) return response.writeHead(412).end();
      objects.set(pathname, body);
      return response.writeHead(200, { etag: tagOf(body) }).end();
    }
    if (!held) return response.writeHead(404).end("<Error><Code>NoSuchKey</Code></Error>");
    const headers = { etag: tagOf(held), "content-length": held.length, "last-modified": new Date().toUTCString() };
    response.writeHead(200, headers).end(held);
  };
}
