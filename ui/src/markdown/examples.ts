const EXAMPLE = /<([\w-]*examples?[\w-]*)(?:\s[^<>\n]*)?>[\s\S]{0,20000}?<\/\1>/gi;

/** Where `<example>` blocks start and end. */
export function examplesIn(text: string) {
  if (!/<\/[\w-]*example/i.test(text)) return [];
  return [...text.matchAll(EXAMPLE)].map(({ index, 0: whole }) => ({ from: index, to: index + whole.length }));
}
