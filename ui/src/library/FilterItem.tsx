import type { LucideIcon } from "lucide-react";
import { useIsListed } from "../api/queries";
import { useNavigation } from "../app/navigation";
import { Count } from "../kit/Tabs";

type Props = { label: string; icon: LucideIcon; count: number; on: boolean; title?: string; onClick: () => void };

export function FilterItem({ label, icon: Icon, count, on, title, onClick }: Props) {
  const inList = useNavigation(({ view, editing }) => view === "skills" && !editing);
  return (
    <button
      type="button"
      className="item filter"
      aria-pressed={on && inList}
      data-empty={count === 0}
      title={title}
      onClick={onClick}
    >
      <Icon />
      <span className="clip grow">{label}</span>
      <Count of={useIsListed() ? count : undefined} />
    </button>
  );
}
