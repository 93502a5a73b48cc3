export const MINUTE = 60_000;

export const toMinutes = (milliseconds: number | null) =>
  milliseconds === null ? "" : String(Number((milliseconds / MINUTE).toFixed(5)));

/** Milliseconds, 0 for no limit, or null if the text is neither. */
export function fromMinutes(text: string): number | null {
  if (!text.trim()) return 0;
  // A comma before three digits may be meant for thousands.
  const typed = text
    .normalize("NFKC")
    .trim()
    .replace(/,(?=\d{1,2}$)/, ".");
  const milliseconds = /^\d*\.?\d+$/.test(typed) ? Math.round(Number(typed) * MINUTE) : 0;
  return milliseconds > 0 && Number.isSafeInteger(milliseconds) ? milliseconds : null;
}
