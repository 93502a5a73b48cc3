import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { t } from "../text/i18n";
import { Button, IconButton } from "./Button";
import { classes } from "./classes";
import { useCloseDialog } from "./dialogs";

type ModalProps = {
  className?: string;
  closesOnOutsideClick?: boolean;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ReactNode;
};

/** The frame that traps focus. Focus starts in the first field, and `keepFocus` returns it. */
export function Modal({ className, closesOnOutsideClick, onKeyDown, children }: ModalProps) {
  const close = useCloseDialog();
  const frame = useRef<HTMLDivElement>(null);
  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay className="scrim">
          <Radix.Content
            ref={frame}
            className={classes("dialog", className)}
            aria-describedby={undefined}
            onInteractOutside={(event) => closesOnOutsideClick || event.preventDefault()}
            onOpenAutoFocus={(event) => {
              event.preventDefault();
              (frame.current?.querySelector<HTMLElement>("input:not(.checkbox), textarea") ?? frame.current)?.focus();
            }}
            onCloseAutoFocus={(event) => event.preventDefault()}
            onKeyDown={onKeyDown}
          >
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

type Props = {
  title: string;
  text?: string;
  size?: "medium" | "large";
  /** The body lays itself out to the edges. */
  flush?: boolean;
  /** A click beside it does not close it, though it has no main button. */
  sticky?: boolean;
  /** The main button. The dialog closes when `run` gives anything but null or false. */
  submit?: { label: string; disabled?: boolean; run: () => unknown };
  /** What the button that closes it says, in place of "Cancel". */
  cancel?: string;
  /** Before the main button. */
  actions?: ReactNode;
  /** At the start of the footer. */
  aside?: ReactNode;
  children?: ReactNode;
};

export function Dialog({ title, text, size, flush, sticky, submit, cancel, actions, aside, children }: Props) {
  const close = useCloseDialog();
  const [busy, setBusy] = useState(false);

  async function send(event: { preventDefault: () => void }) {
    event.preventDefault();
    if (!submit || submit.disabled || busy) return;
    setBusy(true);
    const result = await submit.run();
    setBusy(false);
    if (result !== null && result !== false) close();
  }

  function sendOnShortcut(event: KeyboardEvent) {
    // A key that is held down may be the one that opened the dialog.
    if (event.key === "Enter" && !event.repeat && (event.ctrlKey || event.metaKey)) void send(event);
  }

  return (
    <Modal className={size && `${size}-size`} closesOnOutsideClick={!submit && !sticky} onKeyDown={sendOnShortcut}>
      <header>
        <div className="grow">
          <Radix.Title>{title}</Radix.Title>
          {text && <p className="faint selectable">{text}</p>}
        </div>
        <IconButton compact icon={X} label={t("Close")} onClick={close} />
      </header>
      <form onSubmit={send}>
        {children && <div className={classes("dialog-body", flush ? "flush" : "stack")}>{children}</div>}
        {(submit || actions) && (
          <footer className="dialog-footer">
            <div className="row grow">{aside}</div>
            {submit && (
              <Button look="ghost" onClick={close}>
                {cancel ?? t("Cancel")}
              </Button>
            )}
            {actions}
            {submit && (
              <Button look="primary" type="submit" disabled={submit.disabled} busy={busy}>
                {submit.label}
              </Button>
            )}
          </footer>
        )}
      </form>
    </Modal>
  );
}
