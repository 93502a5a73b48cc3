import { type ComponentProps, useState } from "react";

type Props = Omit<ComponentProps<"button">, "onChange"> & {
  on: boolean;
  /** Some of what it stands for is on. */
  mixed?: boolean;
  label: string;
  onChange: (on: boolean) => Promise<unknown>;
};

/** Moves at once, and falls back to `on` when the change has been made or refused. */
export function Switch({ on, mixed = false, label, onChange, ...rest }: Props) {
  const [wanted, setWanted] = useState<boolean | null>(null);

  async function flip() {
    const next = !(wanted ?? on);
    setWanted(next);
    await onChange(next);
    setWanted((latest) => (latest === next ? null : latest));
  }

  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-checked={wanted ?? on}
      aria-busy={wanted !== null}
      aria-label={label}
      data-mixed={wanted === null && mixed}
      onClick={flip}
      {...rest}
    />
  );
}

export function LabelledSwitch({ title, ...props }: Props) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the switch is a button, which a label can name.
    <label className="row" title={title}>
      <Switch {...props} />
      <span className={props.disabled ? "faint" : undefined}>{props.label}</span>
    </label>
  );
}

/** A row of a card: a setting, what it does, and its switch. */
export function SwitchRow({ text, ...props }: Props & { text: string }) {
  return (
    <div className="card-row">
      <span className="column grow">
        <span className="medium">{props.label}</span>
        <span className="small faint">{text}</span>
      </span>
      <Switch {...props} />
    </div>
  );
}
