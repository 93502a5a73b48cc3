import { act } from "../actions/act";
import type { PullRequest, Team } from "../api/bindings";
import { Button } from "../kit/Button";
import { Badge, Section, TwoLines } from "../kit/display";
import { SwitchRow } from "../kit/Switch";
import { formatList } from "../text/format";
import { t, textOf } from "../text/i18n";
import { OpenPullRequest } from "./OpenPullRequest";

function Waiting({ pull: { branch, url, changes, closed } }: { pull: PullRequest }) {
  return (
    <li className="card-row" data-pull-request={branch}>
      <TwoLines
        title={formatList(changes.map((change) => textOf(change)))}
        text={branch}
        marks={<Badge tone={closed ? "bad" : "warn"}>{closed ? t("not merged") : t("waiting")}</Badge>}
      />
      {url && !closed && <OpenPullRequest url={url} />}
      <Button compact look="ghost" onClick={() => act("team_dismiss", { branch })}>
        {t("Dismiss")}
      </Button>
    </li>
  );
}

export function PullRequests({ team }: { team: Team }) {
  if (team.pull_requests.length === 0) return null;
  return (
    <Section title={t("Your pull requests")} text={t("Each reaches the whole team once it is merged.")}>
      <ul className="card">
        {team.pull_requests.map((pull) => (
          <Waiting key={pull.branch} pull={pull} />
        ))}
      </ul>
    </Section>
  );
}

export function ReviewRule({ team }: { team: Team }) {
  if (!team.can_review) return null;
  return (
    <Section title={t("The team's rule")}>
      <div className="card">
        <SwitchRow
          label={t("Every change goes by pull request")}
          text={t("This holds for all members. Your git host decides who may approve.")}
          on={team.review}
          onChange={(on) => act("team_review", { team: team.name, on })}
        />
      </div>
    </Section>
  );
}
