import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "system" | "light" | "dark";
export type LanguageChoice = "system" | "en" | "zh-CN";

type Preferences = {
  theme: Theme;
  language: LanguageChoice;
  paneWidths: Record<string, number | undefined>;
  collapsedGroups: string[];
  basePrompt: string;
  isDescriptionFolded: boolean;
  /** The user has read where the counts of uses come from. */
  isUseExplained: boolean;
  /** By skill, the file that its editor last showed. */
  lastFiles: Record<string, string | undefined>;
  /** The skill whose editor is open. */
  editing: string | null;
  /** The agent that tests and questions last went to, and by agent the model. */
  headlessAgent: string | null;
  headlessModels: Record<string, string | undefined>;
};

/** What the window remembers for itself. Nothing here changes what an agent sees. */
export const usePreferences = create<Preferences>()(
  persist(
    (): Preferences => ({
      theme: "system",
      language: "system",
      paneWidths: {},
      collapsedGroups: [],
      basePrompt: "",
      isDescriptionFolded: false,
      isUseExplained: false,
      lastFiles: {},
      editing: null,
      headlessAgent: null,
      headlessModels: {},
    }),
    {
      name: "preferences",
    },
  ),
);
