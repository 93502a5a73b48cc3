import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent } from "react";
import { useState } from "react";
import { classes } from "./classes";

type Props = Omit<ComponentProps<"button">, "onClick"> & {
  look?: "plain" | "primary" | "ghost";
  compact?: boolean;
  icon?: LucideIcon;
  busy?: boolean;
  /** While a promise that it returns is pending, the button takes no second click. */
  onClick?: (event: MouseEvent<HTMLButtonElement>) => unknown;
};

export function Button({ look = "plain", compact, icon: Icon, busy, onClick, className, children, ...rest }: Props) {
  const [pending, setPending] = useState(false);
  const waiting = busy || pending;

  function click(event: MouseEvent<HTMLButtonElement>) {
    if (waiting) return event.preventDefault();
    const work = onClick?.(event);
    if (!(work instanceof Promise)) return;
    setPending(true);
    void work.finally(() => setPending(false));
  }

  return (
    <button
      type="button"
      className={classes("button", look, compact && "compact", className)}
      aria-busy={waiting}
      onClick={click}
      {...rest}
    >
      {Icon && (waiting ? <LoaderCircle className="spin" /> : <Icon />)}
      {children}
    </button>
  );
}

export function IconButton({ label, className, ...rest }: Props & { icon: LucideIcon; label: string }) {
  return <Button look="ghost" className={classes("icon-only", className)} aria-label={label} title={label} {...rest} />;
}
