import { Ellipsis, Pin, PinOff, RotateCcw } from "lucide-react";
import { act } from "../actions/act";
import type { History, Skill, Usage, Version } from "../api/bindings";
import { useRead } from "../api/queries";
import { DiffView } from "../diff/DiffView";
import { IconButton } from "../kit/Button";
import { Badge, Section } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Menu, MenuItem } from "../kit/Menu";
import { scopeName } from "../projects/usage";
import { formatMoment, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { labelsOf, useVersionPair } from "./VersionPair";

type EntryProps = { skill: Skill; entry: Version; usages: Usage[]; shadowed: boolean };

function VersionMenu({ skill, entry: { version }, usages, shadowed }: EntryProps) {
  const label = versionLabel(version);
  const pin = (usage: Usage, to: string | null) =>
    act("pin", { skill: skill.name, version: to, project: usage.project });
  const canRollBack = skill.origin === "custom" && (shadowed || version !== skill.version);
  if (!canRollBack && usages.length === 0) return null;
  return (
    <Menu trigger={<IconButton compact icon={Ellipsis} label={t("Actions for {name}", { name: label })} />}>
      {canRollBack && (
        <MenuItem
          icon={RotateCcw}
          label={t("Roll back to {version}", { version: label })}
          onSelect={() => act("rollback", { skill: skill.id, version })}
        />
      )}
      {usages.map((usage) =>
        usage.pin === version ? (
          <MenuItem
            key={usage.project}
            icon={PinOff}
            label={t("Unpin: {scope}", { scope: scopeName(usage) })}
            onSelect={() => pin(usage, null)}
          />
        ) : (
          <MenuItem
            key={usage.project}
            icon={Pin}
            label={t("Pin here: {scope}", { scope: scopeName(usage) })}
            onSelect={() => pin(usage, version)}
          />
        ),
      )}
    </Menu>
  );
}

function Entry(props: EntryProps) {
  const { entry, usages, shadowed } = props;
  const basis = entry.based_on && t("based on {version}", { version: versionLabel(entry.based_on) });
  return (
    <li data-latest={entry.latest && !shadowed}>
      <div className="grow">
        <div className="row wrap timeline-title">
          <strong>{versionLabel(entry.version)}</strong>
          {shadowed && (
            <Badge>{{ builtin: t("built-in"), imported: t("imported"), team: t("team"), custom: t("custom") }[entry.origin]}</Badge>
          )}
          {usages
            .filter(({ version }) => version === entry.version)
            .map((usage) => (
              <Badge
                key={usage.project}
                tone="accent"
                icon={usage.pin ? Pin : undefined}
                title={usage.pin ? t("Pinned") : t("Follows the latest")}
              >
                {scopeName(usage)}
              </Badge>
            ))}
        </div>
        {entry.notes && <p className="selectable timeline-notes">{entry.notes}</p>}
        <p className="small faint">{[formatMoment(entry.time), entry.author, basis].filter(Boolean).join(" · ")}</p>
      </div>
      <VersionMenu {...props} />
    </li>
  );
}

function Comparison({ skill, labels }: { skill: Skill; labels: string[] }) {
  const { from, to, choices } = useVersionPair(labels);
  const diff = useRead("diff", { skill: skill.id, from, to }, { keep: true });
  return (
    <Section title={t("Compare")} actions={choices}>
      <Loaded read={diff}>{(answer) => <DiffView diff={answer} />}</Loaded>
    </Section>
  );
}

function Timeline({ skill, history }: { skill: Skill; history: History }) {
  const { versions, shadowed, used_by } = history;
  const entries = [...versions, ...shadowed];
  const labels = labelsOf(skill, history);
  return (
    <>
      <ol className="timeline" aria-label={t("Versions")}>
        {entries.map((entry) => (
          <Entry
            key={`${entry.origin}:${entry.version}:${entry.time}`}
            skill={skill}
            entry={entry}
            usages={used_by}
            shadowed={shadowed.includes(entry)}
          />
        ))}
      </ol>
      {labels.length > 1 ? (
        <Comparison key={labels.join()} skill={skill} labels={labels} />
      ) : (
        <p className="faint">
          {entries.length === 0
            ? t("Publish the draft to make its first version.")
            : t("Once there is a second version, you can compare them here.")}
        </p>
      )}
    </>
  );
}

export function VersionsTab({ skill }: { skill: Skill }) {
  return (
    <Loaded read={useRead("history", { skill: skill.id })}>
      {(history) => <Timeline skill={skill} history={history} />}
    </Loaded>
  );
}
