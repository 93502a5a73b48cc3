import { complain } from "../actions/act";
import { ProblemList } from "../actions/ProblemList";
import type { Exported, Skill } from "../api/bindings";
import { asProblem, call, type Request } from "../api/call";
import { pick } from "../api/shell";
import { Chips } from "../kit/display";
import { toast } from "../kit/toasts";
import { askAboutHeldBack, isHeldBack } from "../secrets/HeldBackDialog";
import { t } from "../text/i18n";

function announce({ path, files, warnings }: Exported) {
  toast({
    tone: warnings.length > 0 ? "warn" : "good",
    text: t("Exported to {path}", { path }),
    body: (
      <div className="stack tight">
        <div className="problem-details">
          <Chips mono items={files} />
        </div>
        <ProblemList problems={warnings} />
      </div>
    ),
  });
}

async function write(request: Request<"export">) {
  try {
    announce(await call("export", request));
  } catch (error) {
    const problem = asProblem(error);
    if (!isHeldBack(problem)) complain(problem);
    else if (await askAboutHeldBack(problem)) await write(request);
  }
}

export async function exportSkill(skill: Skill, kind: "folder" | "zip", version: string | null) {
  const to = await pick(kind, t("Export {name}", { name: skill.name }), kind === "zip" ? `${skill.name}.zip` : null);
  if (!to) return;
  const named = kind === "zip" && !/\.(zip|skill)$/i.test(to) ? `${to}.zip` : to;
  await write({ skill: skill.id, to: named, version });
}
