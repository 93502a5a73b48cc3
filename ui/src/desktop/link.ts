/** The source that a `skillyard://add?source=…` link names, or null if it is no such link. */
export function sourceOf(link: string): string | null {
  const query = /^skillyard:(?:\/\/)?add\/?\?(.*)$/i.exec(link)?.[1];
  // A `#` belongs to the source, as in owner/repo#branch, even where the link's author did not escape it.
  const source = new URLSearchParams(query).get("source")?.trim();
  // Unseen characters could make the address look like another.
  return source && !/[\p{Cc}\p{Cf}]/u.test(source) ? source : null;
}
