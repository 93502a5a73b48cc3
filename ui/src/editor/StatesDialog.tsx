import { History } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import type { DraftState } from "../api/bindings";
import { useRead } from "../api/queries";
import { openEditor } from "../app/navigation";
import { DiffView } from "../diff/DiffView";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Badge, Empty } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Scroll } from "../kit/Scroll";
import { Segmented } from "../kit/Tabs";
import { formatDay, formatList, formatSecond, versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { saveAll } from "./buffers";
import "./editor.css";

const PAGE = 100;

export async function openStates(name: string) {
  await saveAll();
  openDialog(<StatesDialog name={name} />);
}

const asVersion = ({ id }: DraftState) => `draft:${id}`;

function StateRow({ state, isChosen, choose }: { state: DraftState; isChosen: boolean; choose: () => void }) {
  return (
    <button type="button" className="item tall" aria-current={isChosen} onClick={choose}>
      <span className="column grow">
        <span className="row">
          <span className="medium">{formatSecond(state.time)}</span>
          {state.version && <Badge>{versionLabel(state.version)}</Badge>}
          {state.current && <Badge tone="accent">{t("now")}</Badge>}
          <span className="grow" />
          {state.added > 0 && <span className="small good">+{state.added}</span>}
          {state.removed > 0 && <span className="small bad">−{state.removed}</span>}
        </span>
        <span className="clip small faint">{formatList(state.files)}</span>
      </span>
    </button>
  );
}

type DifferenceProps = { name: string; state: DraftState; earlier: DraftState | undefined; latest: DraftState };

function Difference({ name, state, earlier, latest }: DifferenceProps) {
  const [wanted, setWanted] = useState<"restoring" | "then">("restoring");
  const mode = state.current || state === latest ? "then" : earlier ? wanted : "restoring";
  const from = mode === "then" ? earlier : latest;
  const read = useRead("diff", from ? { skill: name, from: asVersion(from), to: asVersion(state) } : null, {
    keep: true,
  });
  const modes = [
    ...(state.current || state === latest ? [] : [{ id: "restoring" as const, label: t("What restoring changes") }]),
    ...(earlier ? [{ id: "then" as const, label: t("What changed then") }] : []),
  ];
  if (!from) return <p className="faint">{t("This is the draft's first state.")}</p>;
  return (
    <>
      <div className="row">
        <Segmented label={t("Compare")} value={mode} onChange={setWanted} choices={modes} />
      </div>
      <Loaded read={read}>{(diff) => <DiffView diff={diff} />}</Loaded>
    </>
  );
}

function StatesDialog({ name }: { name: string }) {
  const [limit, setLimit] = useState(PAGE);
  const [chosen, setChosen] = useState<string>();
  const read = useRead("draft_states", { name, limit }, { keep: true, fresh: true });
  const states = read.data?.states ?? [];
  const state = states.find(({ id }) => id === chosen) ?? states.find(({ current }) => !current) ?? states[0];

  async function restore() {
    const restored = state && (await act("restore_draft", { name, state: state.id }));
    if (restored) openEditor(name);
    return restored;
  }

  return (
    <Dialog
      size="large"
      flush
      title={t("Earlier states of {name}", { name })}
      text={t("Each save is kept. Restoring one keeps the present state too.")}
      submit={{ label: t("Restore"), disabled: !state || state.current, run: restore }}
    >
      <Loaded read={read}>
        {({ states: [latest], more }) =>
          state && latest ? (
            <>
              <Scroll className="items draft-states" label={t("Earlier states")}>
                {states.map((one, at) => (
                  <div key={one.id}>
                    {formatDay(one.time) !== formatDay(states[at - 1]?.time ?? 0) && (
                      <h2 className="eyebrow">{formatDay(one.time)}</h2>
                    )}
                    <StateRow state={one} isChosen={one === state} choose={() => setChosen(one.id)} />
                  </div>
                ))}
                {more && (
                  <Button look="ghost" onClick={() => setLimit(limit + 5 * PAGE)}>
                    {t("Show earlier ones")}
                  </Button>
                )}
              </Scroll>
              <Scroll className="grow" label={t("Differences")}>
                <div className="stack comparisons">
                  <Difference name={name} state={state} earlier={states[states.indexOf(state) + 1]} latest={latest} />
                </div>
              </Scroll>
            </>
          ) : (
            <Empty
              icon={History}
              title={t("No earlier states")}
              text={t("They are kept from the draft's first save on.")}
            />
          )
        }
      </Loaded>
    </Dialog>
  );
}
