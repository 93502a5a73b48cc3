import { Layers } from "lucide-react";
import type { ReactNode } from "react";
import type { ChangedFolder, NewFolder } from "../api/bindings";
import { revealSkill } from "../app/navigation";
import type { Command } from "../commands/command";
import { useOffer } from "../commands/offers";
import { folderCommand } from "../desktop/commands";
import { ShowInFolder } from "../folders/ShowInFolder";
import { Button, IconButton } from "../kit/Button";
import { Badge } from "../kit/display";
import { Path } from "../kit/Path";
import { Scroll } from "../kit/Scroll";
import { scopeName } from "../projects/usage";
import { t } from "../text/i18n";

type Props = { of: ChangedFolder | NewFolder; commands: Command[]; children: ReactNode };

/** The frame of one entry of Changes: where it is, and a button for each command. */
export function FolderPage({ of, commands, children }: Props) {
  const { name, folder } = of;
  const show = "version" in of && { label: t("Show skill"), icon: Layers, run: () => revealSkill(name) };
  useOffer({ heading: name, commands: [...commands, show, folderCommand(() => folder)] });
  return (
    <section className="column grow folder-page" aria-label={t("Changes in {name}", { name })} data-shown={name}>
      <header className="bar">
        <h1 className="clip">{name}</h1>
        <Badge>{"beside_drafts" in of && of.beside_drafts ? t("beside your drafts") : scopeName(of)}</Badge>
        <div className="grow">
          <Path path={folder} />
        </div>
        {show && <IconButton compact icon={show.icon} label={show.label} onClick={show.run} />}
        <ShowInFolder path={folder} name={name} />
      </header>
      <div className="row wrap folder-actions">
        {commands.map(({ label, icon, run }, place) => (
          <Button key={label} look={place === 0 ? "primary" : "plain"} icon={icon} onClick={run}>
            {label}
          </Button>
        ))}
      </div>
      <Scroll className="grow" label={name}>
        <div className="stack folder-body">{children}</div>
      </Scroll>
    </section>
  );
}
