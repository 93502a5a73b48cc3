// Single words that the core sends as ids. They reach `t` in variables, so the catalog's test reads them here.

export const CATEGORIES = [
  "core",
  "research",
  "productivity",
  "data",
  "integrations",
  "development",
  "operations",
  "security",
  "design",
  "writing",
  "marketing",
  "science",
  "other",
];

export const PERMISSIONS = ["install", "edit", "publish"];

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);
