import { BookmarkPlus, ChevronRight } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import type { SkillCall } from "../api/bindings";
import { useRead } from "../api/queries";
import { Button } from "../kit/Button";
import { Badge, Fact } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { useShortPath } from "../kit/Path";
import { formatMoment, formatRecent, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import "./usage.css";

const said = (text: string | null) => text && <p className="call-text">{text}</p>;

function Detail({ call: { agent, id, skill, project, failed } }: { call: SkillCall }) {
  const short = useShortPath();
  const isKnown = useRead("show", { skill, version: null }).isSuccess;
  return (
    <Loaded read={useRead("call_detail", { agent, id }, { fresh: true })}>
      {({ available, request, arguments: given, result }) => (
        <div className="stack tight call-detail">
          {!available && <p className="faint">{t("The agent has deleted its record of this call.")}</p>}
          <dl className="facts">
            <Fact label={t("Request")}>{said(request)}</Fact>
            <Fact label={t("Arguments")}>{said(given)}</Fact>
            <Fact label={failed ? t("Failed") : t("Result")}>{said(result)}</Fact>
            <Fact label={t("Folder")}>{project && short(project)}</Fact>
          </dl>
          {request && isKnown && (
            <div>
              <Button
                compact
                icon={BookmarkPlus}
                onClick={() => act("save_request", { skill, text: request, should_match: true })}
              >
                {t("Save the request as a private case")}
              </Button>
            </div>
          )}
        </div>
      )}
    </Loaded>
  );
}

function callerOf({ by_user, in_subagent }: SkillCall) {
  if (by_user) return t("by you");
  return in_subagent ? t("by a sub-agent") : t("by the model");
}

function Call({ call, namesSkill }: { call: SkillCall; namesSkill: boolean }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <button type="button" className="card-row skill-call" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight />
        <span className="clip medium">{namesSkill ? call.skill : call.agent_name}</span>
        {call.version && <Badge>{versionLabel(call.version)}</Badge>}
        {call.failed && <Badge tone="bad">{t("Failed")}</Badge>}
        <span className="clip grow faint">{callerOf(call)}</span>
        <span className="count" title={formatMoment(call.time)}>
          {formatRecent(call.time)}
        </span>
      </button>
      {isOpen && <Detail call={call} />}
    </li>
  );
}

export function CallList({ calls, namesSkill = false }: { calls: SkillCall[]; namesSkill?: boolean }) {
  if (calls.length === 0) return null;
  return (
    <ol className="card" aria-label={t("Skill calls")}>
      {calls.map((call) => (
        <Call key={`${call.agent}/${call.id}`} call={call} namesSkill={namesSkill} />
      ))}
    </ol>
  );
}
