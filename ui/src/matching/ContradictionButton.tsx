import { CircleCheck, CircleHelp, Sparkles, TriangleAlert } from "lucide-react";
import type { Contradictions } from "../api/bindings";
import { call } from "../api/call";
import { Button } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Notice } from "../kit/display";
import { AskDialog } from "../testing/AskDialog";
import { t } from "../text/i18n";

type Pair = { first: string; second: string };

function findingOf({ contradict, agent_name: agent }: Contradictions) {
  if (contradict === null)
    return { icon: CircleHelp, text: t("{agent} answered, but what it quoted is not in the two skills.", { agent }) };
  if (contradict)
    return {
      tone: "warn",
      icon: TriangleAlert,
      text: t("{agent} finds that they contradict each other.", { agent }),
    } as const;
  return { tone: "good", icon: CircleCheck, text: t("{agent} finds no contradiction.", { agent }) } as const;
}

function Finding({ said, first, second }: Pair & { said: Contradictions }) {
  const { text, ...look } = findingOf(said);
  return (
    <>
      <Notice {...look}>
        <p className="medium">{text}</p>
        <p className="soft">{said.reason}</p>
      </Notice>
      {said.points.map((point) => (
        <div key={point.first + point.second} className="stack tight selectable">
          <div className="test-sides">
            {[first, second].map((name, side) => (
              <div key={name}>
                <p className="small faint">{name}</p>
                <blockquote className="test-output">{side === 0 ? point.first : point.second}</blockquote>
              </div>
            ))}
          </div>
          <p className="soft">{point.why}</p>
        </div>
      ))}
    </>
  );
}

export function ContradictionButton({ names, compact }: { names: string[]; compact?: boolean }) {
  const [first, second] = names;
  if (!first || !second || names.length > 2) return null;
  const open = () =>
    openDialog(
      <AskDialog
        title={t("Do {first} and {second} contradict each other?", { first, second })}
        text={t("Your agent's model reads both skills' instructions, in one request.")}
        ask={(who, options) => call("ask_contradictions", { first, second, ...who }, options)}
        show={(said) => <Finding said={said} first={first} second={second} />}
      />,
    );
  return (
    <Button compact={compact} icon={Sparkles} onClick={open}>
      {t("Look for contradictions…")}
    </Button>
  );
}
