import { ChevronsUpDown, Search, X } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { t } from "../text/i18n";
import { IconButton } from "./Button";
import { classes } from "./classes";
import { useComposed } from "./composition";

type Controlled<Tag extends "input" | "textarea" | "select"> = Omit<ComponentProps<Tag>, "onChange"> & {
  value: string;
  onChange: (value: string) => void;
};

export function Input({ value, onChange, className, ...rest }: Controlled<"input">) {
  const { onText, ...composed } = useComposed(value, onChange);
  return (
    <input
      className={classes("input", className)}
      spellCheck={false}
      autoCapitalize="off"
      autoComplete="off"
      onChange={(event) => onText(event.target.value)}
      {...composed}
      {...rest}
    />
  );
}

export function TextArea({ value, onChange, className, ...rest }: Controlled<"textarea">) {
  const { onText, ...composed } = useComposed(value, onChange);
  return (
    <textarea
      className={classes("input", className)}
      onChange={(event) => onText(event.target.value)}
      {...composed}
      {...rest}
    />
  );
}

export function Select({ onChange, className, ...rest }: Controlled<"select">) {
  return (
    <span className={classes("select", className)}>
      <select className="input" onChange={(event) => onChange(event.target.value)} {...rest} />
      <ChevronsUpDown />
    </span>
  );
}

export function SearchInput({
  label,
  hint,
  className,
  ...input
}: Controlled<"input"> & { label: string; hint?: string }) {
  return (
    <div className={classes("search", className)}>
      <Search />
      <Input aria-label={label} placeholder={label} {...input} />
      {input.value ? (
        <IconButton compact icon={X} label={t("Clear")} onClick={() => input.onChange("")} />
      ) : (
        hint && <kbd>{hint}</kbd>
      )}
    </div>
  );
}

type CheckboxProps = {
  label: string;
  checked: boolean;
  mixed?: boolean;
  disabled?: boolean;
  tabIndex?: number;
  onChange: (on: boolean) => void;
};

export function Checkbox({ label, mixed = false, onChange, ...rest }: CheckboxProps) {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (box.current) box.current.indeterminate = mixed;
  });
  return (
    <input
      ref={box}
      type="checkbox"
      className="checkbox"
      aria-label={label}
      onChange={(event) => onChange(event.target.checked)}
      {...rest}
    />
  );
}

/** A row that is the label of its checkbox. */
export function CheckRow({ className, children, ...box }: CheckboxProps & { className: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: `Checkbox` is its control.
    <label className={className}>
      <Checkbox {...box} />
      {children}
    </label>
  );
}

export function Field({ label, help, children }: { label: string; help?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the child is its control.
    <label className="field">
      <span>{label}</span>
      {children}
      {help && <span className="small faint">{help}</span>}
    </label>
  );
}
