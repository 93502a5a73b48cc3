import { CircleAlert, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../api/bindings";
import { hintOf, messageOf, t } from "../text/i18n";
import { Button } from "./Button";
import { Empty } from "./display";
import { useSettled } from "./useSettled";

type Read<T> = { data: T | undefined; error: Problem | null; refetch: () => unknown };

/** Shows a read's answer, its failure, or a spinner if it takes long enough to notice. */
export function Loaded<T>({ read, children }: { read: Read<T>; children: (data: T) => ReactNode }) {
  if (read.error) {
    return (
      <Empty icon={CircleAlert} title={messageOf(read.error)} text={hintOf(read.error)}>
        <Button onClick={() => read.refetch()}>{t("Try again")}</Button>
      </Empty>
    );
  }
  return read.data === undefined ? <Waiting /> : children(read.data);
}

function Waiting() {
  const slow = useSettled(true, 300, false);
  return (
    <div className="empty faint" aria-busy>
      <span>{slow && <LoaderCircle className="spin" aria-label={t("Loading")} />}</span>
    </div>
  );
}
