import type { ComponentProps, ReactNode } from "react";
import type { Request } from "../api/call";
import { useRead } from "../api/queries";
import { Dialog } from "../kit/Dialog";
import { Badge } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { useShortPath } from "../kit/Path";
import { Scroll } from "../kit/Scroll";
import { versionLabel } from "../text/format";
import { t } from "../text/i18n";
import { DiffView } from "./DiffView";

export type Comparing = "diff" | "folder_diff";

type Props<N extends Comparing> = {
  operation: N;
  request: Request<N>;
  /** What the removed and the added lines belong to. By default, as the diff names them. */
  sides?: [from: string, to: string];
};

export function Comparison<N extends Comparing>({ operation, request, sides }: Props<N>) {
  const short = useShortPath();
  return (
    <Loaded read={useRead<Comparing>(operation, request, { fresh: true })}>
      {(diff) => {
        const [from, to] = sides ?? [diff.from && versionLabel(diff.from), versionLabel(diff.to)];
        return (
          <div className="stack tight">
            <div className="row wrap diff-sides">
              {from && <Badge tone="bad">− {short(from)}</Badge>}
              <Badge tone="good">+ {short(to)}</Badge>
            </div>
            <DiffView diff={diff} />
          </div>
        );
      }}
    </Loaded>
  );
}

export function CompareDialog({ children, ...dialog }: ComponentProps<typeof Dialog> & { children: ReactNode }) {
  return (
    <Dialog size="large" flush cancel={t("Close")} {...dialog}>
      <Scroll className="grow" label={t("Differences")}>
        <div className="stack loose comparisons">{children}</div>
      </Scroll>
    </Dialog>
  );
}
