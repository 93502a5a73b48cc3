import { CircleAlert, CircleCheck, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { create } from "zustand";
import { t } from "../text/i18n";
import { Button, IconButton } from "./Button";

const ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };
const LIFETIME = 7000;

type Toast = {
  /** Good news passes, and gives way to the next toast; the rest stays until it is dismissed or a dialog opens. */
  tone: keyof typeof ICONS;
  text: string;
  body?: ReactNode;
  action?: { label: string; run: () => unknown };
};
type Shown = Toast & { id: number };

const useToasts = create<Shown[]>(() => []);
const keep = (wanted: (toast: Shown) => boolean) => useToasts.setState((all) => all.filter(wanted), true);
const dismiss = (id: number) => keep((other) => other.id !== id);
let nextId = 0;

export const dismissToasts = () => keep(() => false);

export function toast(next: Toast) {
  keep(({ tone, text }) => tone !== "good" && text !== next.text);
  useToasts.setState((all) => [...all.slice(-1), { ...next, id: nextId++ }], true);
}

function ToastCard({ id, tone, text, body, action }: Shown) {
  const [held, setHeld] = useState(false);
  const Icon = ICONS[tone];
  useEffect(() => {
    if (held || tone !== "good") return;
    const timer = setTimeout(() => dismiss(id), LIFETIME);
    return () => clearTimeout(timer);
  }, [id, held, tone]);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only waits while it is in use.
    <div
      className="floating toast"
      role={tone === "bad" ? "alert" : "status"}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <div className="toast-head">
        <Icon className={tone} />
        <p className="selectable">{text}</p>
        {action && (
          <Button
            compact
            onClick={() => {
              dismiss(id);
              action.run();
            }}
          >
            {action.label}
          </Button>
        )}
        <IconButton compact icon={X} label={t("Dismiss")} onClick={() => dismiss(id)} />
      </div>
      {body && (
        // Whichever button in the body is pressed answers the toast.
        <div
          className="toast-body"
          onClickCapture={({ target }) => (target as Element).closest("button") && setTimeout(dismiss, 0, id)}
        >
          {body}
        </div>
      )}
    </div>
  );
}

export function Toasts({ aboveDialog }: { aboveDialog: boolean }) {
  return (
    <div className="toasts" aria-live="polite" data-above-dialog={aboveDialog}>
      {useToasts().map((shown) => (
        <ToastCard key={shown.id} {...shown} />
      ))}
    </div>
  );
}
