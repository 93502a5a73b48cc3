/** `list` with `items` in it or out of it. */
export function toggled<T>(list: readonly T[], items: readonly T[], on: boolean): T[] {
  const changing = new Set(items);
  const rest = list.filter((item) => !changing.has(item));
  return on ? [...rest, ...items] : rest;
}
