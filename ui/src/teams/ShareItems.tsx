import { CircleSlash, Share2 } from "lucide-react";
import { act } from "../actions/act";
import type { Skill } from "../api/bindings";
import { MenuItem } from "../kit/Menu";
import { useTeamRemotes } from "../remotes/useRemotes";
import { t } from "../text/i18n";
import { canShare, openShare } from "./ShareDialog";

/** For a skill's menu: one item for each team, and so none until there is one. */
export function ShareItems({ skill }: { skill: Skill }) {
  const teams = useTeamRemotes();
  if (!canShare(skill)) return null;
  return teams.map(({ name: team }) =>
    skill.shared_with.includes(team) ? (
      <MenuItem
        key={team}
        icon={CircleSlash}
        label={t("Stop sharing with {team}", { team })}
        onSelect={() => act("stop_sharing", { skill: skill.id, team })}
      />
    ) : (
      <MenuItem
        key={team}
        icon={Share2}
        label={t("Share with {team}…", { team })}
        onSelect={() => openShare(skill, team)}
      />
    ),
  );
}
