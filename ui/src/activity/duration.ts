import { language } from "../text/i18n";

/** In its two largest units: "850ms", "42s", "3m 5s", "2h 10m". */
export function formatDuration(milliseconds: number): string {
  const part = (count: number, unit: string) =>
    Math.floor(count).toLocaleString(language(), { style: "unit", unit, unitDisplay: "narrow" });
  const seconds = milliseconds / 1000;
  if (seconds < 1) return part(milliseconds, "millisecond");
  if (seconds < 60) return part(seconds, "second");
  if (seconds < 3600) return `${part(seconds / 60, "minute")} ${part(seconds % 60, "second")}`;
  return `${part(seconds / 3600, "hour")} ${part((seconds / 60) % 60, "minute")}`;
}
