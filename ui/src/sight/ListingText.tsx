import { Info, ListX } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import type { Sight } from "../api/bindings";
import { IconButton } from "../kit/Button";
import { openDialog } from "../kit/dialogs";
import { Empty } from "../kit/display";
import { VirtualList, type VirtualListHandle } from "../kit/VirtualList";
import { hueOf } from "../prompt/hues";
import { t } from "../text/i18n";
import { EntryDialog } from "./EntryDialog";
import { FitMark } from "./marks";
import { piecesOf } from "./pieces";
import type { Scene } from "./scene";

type Props = { sight: Sight; scene: Scene; shown: { position: number } | null };

export function ListingText({ sight, scene, shown }: Props) {
  const pieces = useMemo(() => piecesOf(sight), [sight]);
  const list = useRef<VirtualListHandle>(null);
  const index = pieces.findIndex(({ position }) => position === shown?.position);
  useEffect(() => {
    if (shown && index >= 0) list.current?.scrollTo(index);
  }, [shown, index]);

  if (pieces.length === 0) {
    const title = t("{agent} lists no skills here", { agent: sight.agent_name });
    return <Empty icon={ListX} title={title} text={t("Install a skill, or see the reasons under Not listed.")} />;
  }
  return (
    <VirtualList ref={list} items={pieces} estimate={64} className="listing" label={t("Exact text")}>
      {({ text, skill, position }, at) => (
        <div className="listing-piece" aria-current={at === index} style={skill && { borderColor: hueOf(position) }}>
          <pre className="plain-text selectable soft grow">
            {skill ? <Named text={text} name={skill.name} color={hueOf(position)} /> : text}
          </pre>
          {skill && (
            <span className="row">
              <FitMark fit={skill.fit} />
              <IconButton
                compact
                icon={Info}
                label={t("About {name}", { name: skill.name })}
                onClick={() => openDialog(<EntryDialog skill={skill} scene={scene} />)}
              />
            </span>
          )}
        </div>
      )}
    </VirtualList>
  );
}

function Named({ text, name, color }: { text: string; name: string; color: string }) {
  // A name such as "skill" is also in the tags around it.
  const start = text.indexOf(name, text.match(/<name>/)?.index ?? 0);
  if (start < 0) return text;
  return (
    <>
      {text.slice(0, start)}
      <strong style={{ color }}>{name}</strong>
      {text.slice(start + name.length)}
    </>
  );
}
