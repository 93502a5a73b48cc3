import type { ComponentProps } from "react";
import { classes } from "./classes";

/** An area to read. WebKit lets the keyboard scroll it only if it can take the focus. */
export function Scroll({ label, className, ...rest }: ComponentProps<"div"> & { label: string }) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys that scroll it need the focus.
  return <div className={classes("scroll", className)} role="group" aria-label={label} tabIndex={0} {...rest} />;
}
