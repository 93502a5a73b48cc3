import * as Radix from "@radix-ui/react-dropdown-menu";
import { Check, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "./classes";

type MenuProps = { trigger: ReactNode; align?: "start" | "end"; children: ReactNode };

export function Menu({ trigger, align = "end", children }: MenuProps) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="floating menu" align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export type Point = { x: number; y: number };

type PointMenuProps = { at: Point; label: string; onClose: () => void; children: ReactNode };

/** A menu that is open at the pointer. */
export function PointMenu({ at, label, onClose, children }: PointMenuProps) {
  return (
    <Radix.Root open modal={false} onOpenChange={onClose}>
      <Radix.Trigger aria-label={label} tabIndex={-1} style={{ position: "fixed", left: at.x, top: at.y }} />
      <Radix.Portal>
        <Radix.Content className="floating menu" align="start" alignOffset={2} sideOffset={2} collisionPadding={8}>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

type ItemProps = { label: string; icon?: LucideIcon; note?: string; disabled?: boolean };

function Content({ label, icon: Icon, note }: ItemProps) {
  return (
    <>
      {Icon && <Icon />}
      <span className="clip grow menu-text">{label}</span>
      {note && <span className="count">{note}</span>}
    </>
  );
}

export function MenuItem({ danger, onSelect, ...item }: ItemProps & { danger?: boolean; onSelect: () => unknown }) {
  return (
    <Radix.Item className={classes("menu-item", danger && "bad")} disabled={item.disabled} onSelect={onSelect}>
      <Content {...item} />
    </Radix.Item>
  );
}

type CheckProps = ItemProps & { checked: boolean; staysOpen?: boolean; onChange: (on: boolean) => unknown };

export function MenuCheck({ checked, staysOpen, onChange, ...item }: CheckProps) {
  return (
    <Radix.CheckboxItem
      className="menu-item"
      checked={checked}
      disabled={item.disabled}
      onCheckedChange={onChange}
      onSelect={(event) => staysOpen && event.preventDefault()}
    >
      <Content {...item} />
      <Check className="menu-check" visibility={checked ? "visible" : "hidden"} />
    </Radix.CheckboxItem>
  );
}

export const MenuLine = () => <Radix.Separator className="menu-line" />;
export const MenuLabel = ({ text }: { text: string }) => (
  <Radix.Label className="menu-label eyebrow">{text}</Radix.Label>
);
