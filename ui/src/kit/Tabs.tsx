import * as Radix from "@radix-ui/react-tabs";
import type { ReactNode } from "react";
import { formatNumber } from "../text/i18n";

type Choice<Id> = { id: Id; label: string; count?: number };
type Props<Id> = { label: string; choices: Choice<Id>[]; value: Id; onChange: (id: Id) => void };

export const Count = ({ of }: { of: number | undefined }) =>
  of === undefined ? null : <span className="count">{formatNumber(of)}</span>;

export function Tabs<Id extends string>({
  label,
  choices,
  value,
  onChange,
  children,
}: Props<Id> & { children: ReactNode }) {
  return (
    <Radix.Root className="column grow" value={value} onValueChange={(id) => onChange(id as Id)}>
      <Radix.List className="tabs" aria-label={label}>
        {choices.map((choice) => (
          <Radix.Trigger key={choice.id} value={choice.id}>
            <span>{choice.label}</span>
            <Count of={choice.count} />
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content className="column grow" value={value} tabIndex={-1}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

export function Segmented<Id extends string>({ label, choices, value, onChange }: Props<Id>) {
  return (
    <div className="segmented" role="group" aria-label={label}>
      {choices.map((choice) => (
        <button type="button" key={choice.id} aria-pressed={choice.id === value} onClick={() => onChange(choice.id)}>
          <span>{choice.label}</span>
          <Count of={choice.count} />
        </button>
      ))}
    </div>
  );
}
