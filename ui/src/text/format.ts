import { formatNumber, language, t } from "./i18n";

/** Numbers and semver read as "v3"; a tree id is shown in its short form, even one of digits only. */
export function versionLabel(version: string): string {
  if (version === "draft") return t("draft");
  if (/^[\da-f]{40}$/.test(version)) return version.slice(0, 7);
  return /^(\d{1,5}|\d+\.\d+\.\d+.*)$/.test(version) ? t("v{version}", { version }) : version;
}

/** An imported version is known by its tree id, which tells a reader nothing. */
export const isTreeId = (version: string) => /^[\da-f]{8,40}$/.test(version);

export function shortenHome(path: string, home: string | undefined): string {
  return home && path.startsWith(home) && /^($|[\\/])/.test(path.slice(home.length))
    ? `~${path.slice(home.length)}`
    : path;
}

const date = (seconds: number) => new Date(seconds * 1000);

export const formatTime = (seconds: number) => date(seconds).toLocaleTimeString(language(), { timeStyle: "short" });

export const formatSecond = (seconds: number) => date(seconds).toLocaleTimeString(language(), { timeStyle: "medium" });

export const formatMoment = (seconds: number) =>
  date(seconds).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });

/** The time if it was today, and else the day. */
export function formatRecent(seconds: number): string {
  const isToday = date(seconds).toDateString() === new Date().toDateString();
  return isToday
    ? formatTime(seconds)
    : date(seconds).toLocaleDateString(language(), { month: "short", day: "numeric" });
}

export function formatDay(seconds: number, now = new Date()): string {
  const midnight = (day: Date) => new Date(day).setHours(0, 0, 0, 0);
  const days = Math.round((midnight(now) - midnight(date(seconds))) / 86_400_000);
  if (days === 0) return t("Today");
  if (days === 1) return t("Yesterday");
  return date(seconds).toLocaleDateString(language(), { dateStyle: "long" });
}

export function formatSize(bytes: number): string {
  if (bytes < 1e3) return bytes.toLocaleString(language(), { style: "unit", unit: "byte", unitDisplay: "long" });
  const [unit, size] =
    bytes < 1e6 ? ["kilobyte", bytes / 1e3] : bytes < 1e9 ? ["megabyte", bytes / 1e6] : ["gigabyte", bytes / 1e9];
  return size.toLocaleString(language(), { style: "unit", unit, maximumSignificantDigits: 2 });
}

export const formatList = (items: string[]) => new Intl.ListFormat(language(), { style: "narrow" }).format(items);

/** The start of a list, and a last item that counts the rest. */
export const firstFew = (items: string[], few: number) =>
  items.length > few
    ? [...items.slice(0, few), t("and {count} more", { count: formatNumber(items.length - few) })]
    : items;

export const matches = (filter: string, ...texts: string[]) =>
  texts.some((text) => text.toLowerCase().includes(filter.trim().toLowerCase()));

/** A key with Ctrl or Command, as this platform writes it. */
export const shortcut = (key: string) => (navigator.userAgent.includes("Mac") ? `⌘${key}` : t("Ctrl {key}", { key }));

/** For a sentence about what the user's own version builds on. */
export const basisLabel = (version: string) => (isTreeId(version) ? t("the original") : versionLabel(version));
