import type { LucideIcon } from "lucide-react";

/** Something the user can do. It is declared once, and shown by menus and by the palette. */
export type Command = {
  label: string;
  icon?: LucideIcon;
  /** Its shortcut, or another short remark. */
  note?: string;
  danger?: boolean;
  disabled?: boolean;
  /** Given for a command that switches or chooses something. */
  checked?: boolean;
  run: () => unknown;
};

/** "line" parts a menu, and `false` stands for a command that does not apply. */
export type Commands = (Command | "line" | false | undefined)[];

/** Commands about one thing, which the heading names. */
export type CommandGroup = {
  heading: string;
  commands: Commands;
  /** The palette shows it only to someone who types for it. */
  minor?: boolean;
};

export const isCommand = (entry: Commands[number]) => typeof entry === "object";
