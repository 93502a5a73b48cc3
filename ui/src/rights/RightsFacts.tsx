import type { Access, MoreRights, Rights } from "../api/bindings";
import { Badge, Fact } from "../kit/display";
import { t } from "../text/i18n";
import { ACCESS_ICONS, accessLabel, accessMeaning } from "./access";
import "./rights.css";

export function AccessFact({ access, isNew, caveat }: { access: Access; isNew?: boolean; caveat?: string }) {
  const Icon = ACCESS_ICONS[access];
  return (
    <Fact label={t("Access")}>
      <span className="row access">
        <Icon className="faint" />
        {accessLabel(access)}
        {isNew && <Badge tone="warn">{t("new")}</Badge>}
      </span>
      {access !== "read" && (
        <p className="small faint">
          {accessMeaning(access)} {caveat}
        </p>
      )}
    </Fact>
  );
}

function ListFact({ label, items, added = [] }: { label: string; items: string[]; added?: string[] }) {
  if (items.length === 0) return null;
  return (
    <Fact label={label}>
      <ul className="chips mono">
        {items.map((item) => (
          <li key={item} data-new={added.includes(item)}>
            {item}
            {added.includes(item) && <span>{t("new")}</span>}
          </li>
        ))}
      </ul>
    </Fact>
  );
}

type Props = { rights: Rights | MoreRights; more?: MoreRights | null; scripts?: string[] };

/** Lines of a `dl.facts`: what a version asks for, with `more` marked as new. */
export function RightsFacts({ rights, more, scripts = [] }: Props) {
  return (
    <>
      {rights.access && <AccessFact access={rights.access} isNew={Boolean(more?.access)} />}
      <ListFact label={t("Allowed tools")} items={rights.tools} added={more?.tools} />
      <ListFact label={t("Required tools")} items={rights.required_tools} added={more?.required_tools} />
      <ListFact label={t("Connections")} items={rights.connects} added={more?.connects} />
      <ListFact label={t("Scripts")} items={scripts} added={more?.scripts} />
    </>
  );
}
