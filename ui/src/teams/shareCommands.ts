import { CircleSlash, Share2 } from "lucide-react";
import { act } from "../actions/act";
import type { Remote, Skill } from "../api/bindings";
import type { Commands } from "../commands/command";
import { t } from "../text/i18n";
import { canShare, openShare } from "./ShareDialog";

/** One for each team, and so none until there is one. */
export const shareCommands = (skill: Skill, teams: Remote[]): Commands =>
  (canShare(skill) ? teams : []).map(({ name: team }) =>
    skill.shared_with.includes(team)
      ? {
          label: t("Stop sharing with {team}", { team }),
          icon: CircleSlash,
          run: () => act("stop_sharing", { skills: [skill.id], team }),
        }
      : { label: t("Share with {team}…", { team }), icon: Share2, run: () => openShare([skill], team) },
  );
