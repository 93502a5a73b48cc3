type Target = { kind: "outside"; url: string } | { kind: "file"; path: string } | { kind: "heading"; slug: string };

/** Where a link in the file `from` leads. Null for what the window will not follow. */
export function resolveLink(href: string, from: string): Target | null {
  if (/^(https?:\/\/|mailto:)/i.test(href)) return { kind: "outside", url: href };
  if (/^([a-z][\w+.-]*:|[\\/]|$)/i.test(href)) return null;
  if (href.startsWith("#")) return { kind: "heading", slug: decoded(href.slice(1)).toLowerCase() };
  const parts = from.split("/").slice(0, -1);
  for (const part of decoded(href.replace(/[?#].*/, "")).split("/")) {
    if (part === "..") {
      if (parts.pop() === undefined) return null;
    } else if (part && part !== ".") parts.push(part);
  }
  return { kind: "file", path: parts.join("/") };
}

/** What a link in the file `from` must say to lead to `path`. */
export function linkTo(path: string, from: string) {
  const folders = from.split("/").slice(0, -1);
  const parts = path.split("/");
  while (folders.length > 0 && parts.length > 1 && folders[0] === parts[0]) {
    folders.shift();
    parts.shift();
  }
  const escaped = (sign: string) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`;
  return [...folders.map(() => ".."), ...parts].join("/").replace(/[ ()#?%]/g, escaped);
}

function decoded(text: string) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export const slugOf = (heading: string) =>
  heading
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, "")
    .replace(/\s/g, "-");
