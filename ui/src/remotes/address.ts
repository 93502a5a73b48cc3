export type Bucket = { path: string; endpoint: string; region: string };

export const NO_BUCKET: Bucket = { path: "", endpoint: "", region: "" };

export function bucketAddress({ path, endpoint, region }: Bucket): string {
  if (!path.trim()) return "";
  const settings = Object.entries({ endpoint: endpoint.trim(), region: region.trim() }).filter(([, value]) => value);
  const query = new URLSearchParams(settings).toString().replaceAll("%3A", ":").replaceAll("%2F", "/");
  return `s3://${path.trim()}${query && "?"}${query}`;
}

/** Null if it is no S3 address. */
export function bucketOf(address: string): Bucket | null {
  const [, path, query] = /^\s*s3:\/\/([^?]*)\??(.*)$/i.exec(address) ?? [];
  if (path === undefined) return null;
  const settings = new URLSearchParams(query);
  return { path, endpoint: settings.get("endpoint") ?? "", region: settings.get("region") ?? "" };
}

/** Teams' repositories are mostly called "skills", so the owner says more. */
export function teamNameFor(address: string): string {
  const parts = address
    .replace(/\?.*|\.git\/*$/, "")
    .split(/[/\\:@]/)
    .filter(Boolean);
  const telling = bucketOf(address) ? parts[1] : parts.findLast((part) => part !== "skills");
  return (
    (telling ?? "")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-skills$|-$/g, "") || "team"
  );
}
