import { ArrowLeft } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { ServerReview, ServerTool } from "../api/bindings";
import { revealSkill } from "../app/navigation";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { CheckRow, Field, Input, SearchInput, Select } from "../kit/inputs";
import { categoryLabel, useKnownCategories } from "../library/categories";
import { matches } from "../text/format";
import { plural, t } from "../text/i18n";
import { commandLine } from "./launchForm";
import { reveal } from "./reveal";
import { ToolList } from "./ToolList";

const SEARCH_FROM = 15;

type Props = { review: ServerReview; isNew: boolean; onBack?: () => void };

export function ToolsDialog({ review, isNew, onBack }: Props) {
  const namesOf = (isWanted: (tool: ServerTool) => boolean) =>
    review.tools.filter((tool) => tool.change !== "removed" && isWanted(tool)).map(({ name }) => name);
  const isSuspect = ({ findings, change }: ServerTool) => findings.length > 0 && (isNew || change !== null);
  const [tools, setTools] = useState(() =>
    namesOf((tool) => (isNew ? !tool.writes : tool.approved) && !isSuspect(tool)),
  );
  const [name, setName] = useState(review.name);
  const [category, setCategory] = useState("integrations");
  const [isGlobal, setGlobal] = useState(true);
  const [filter, setFilter] = useState("");
  const categories = useKnownCategories();
  const { refusal, onRefusal } = useRefusal();

  async function approve() {
    const request = { review: review.id, name, tools };
    if (!isNew) return act("update_server", request, { onRefusal });
    const added = await act("add_server", { ...request, category, no_global: !isGlobal }, { onRefusal });
    if (added) revealSkill(added.name);
    return added;
  }

  const changed = review.tools.filter(({ change }) => change);
  const shown = [...changed, ...review.tools.filter(({ change }) => !change)];
  const onChange = (tool: string, on: boolean) => setTools(on ? [...tools, tool] : tools.filter((it) => it !== tool));
  const news =
    changed.length > 0
      ? plural(
          changed.length,
          "{count} tool differs from what you approved.",
          "{count} tools differ from what you approved.",
        )
      : t("No tool has changed.");
  return (
    <Dialog
      size="medium"
      title={isNew ? t("Choose tools") : t("Tools of {name}", { name })}
      text={review.launch.url ?? commandLine(review.launch)}
      aside={
        onBack && (
          <Button look="ghost" icon={ArrowLeft} onClick={onBack}>
            {t("Back")}
          </Button>
        )
      }
      submit={{
        label: plural(tools.length, "Approve {count} tool", "Approve {count} tools"),
        disabled: tools.length === 0 || !name.trim(),
        run: approve,
      }}
    >
      {isNew && (
        <div className="stack tight">
          <div className="server-fields">
            <Field label={t("Name")}>
              <Input value={name} onChange={setName} />
            </Field>
            <Field label={t("Category")}>
              <Select value={category} onChange={setCategory}>
                {categories.map((id) => (
                  <option key={id} value={id}>
                    {categoryLabel(id)}
                  </option>
                ))}
              </Select>
            </Field>
          </div>
          <CheckRow className="row" label={t("Global")} checked={isGlobal} onChange={setGlobal}>
            {t("Global: agents get it in every project")}
          </CheckRow>
        </div>
      )}
      {refusal && <div ref={reveal}>{refusal}</div>}
      <div className="stack tight">
        <div className="row">
          <span className="grow soft">
            {isNew ? t("The server itself says which tools read and which write. Skillyard cannot check that.") : news}
          </span>
          <Button compact look="ghost" onClick={() => setTools(namesOf(({ writes }) => !writes))}>
            {t("Read only")}
          </Button>
          <Button compact look="ghost" onClick={() => setTools(namesOf(() => true))}>
            {t("All")}
          </Button>
          <Button compact look="ghost" onClick={() => setTools([])}>
            {t("None")}
          </Button>
        </div>
        {shown.length >= SEARCH_FROM && <SearchInput label={t("Filter tools")} value={filter} onChange={setFilter} />}
        <ToolList
          tools={shown.filter((tool) => matches(filter, tool.name, tool.description))}
          choice={{ chosen: tools, onChange }}
        />
      </div>
    </Dialog>
  );
}
