import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "system" | "light" | "dark";

type Preferences = {
  theme: Theme;
  paneWidths: Record<string, number | undefined>;
  collapsedGroups: string[];
  basePrompt: string;
};

/** What the window remembers for itself. Nothing here changes what an agent sees. */
export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: "system", paneWidths: {}, collapsedGroups: [], basePrompt: "" }), {
    name: "preferences",
  }),
);
