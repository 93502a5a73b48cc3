import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, type Ref, useImperativeHandle, useRef } from "react";
import { classes } from "./classes";

export type VirtualListHandle = { scrollTo: (index: number) => void };

type Props<T> = {
  items: T[];
  /** A guess at an item's height; each is measured when it is shown. */
  estimate: number;
  className?: string;
  /** For a list that is only read: it takes the focus itself, so that keys scroll it. */
  label?: string;
  ref?: Ref<VirtualListHandle>;
  children: (item: T, index: number) => ReactNode;
};

export function VirtualList<T>({ items, estimate, className, label, ref, children }: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => estimate,
    overscan: estimate > 100 ? 1 : 8,
  });
  useImperativeHandle(ref, () => ({ scrollTo: (index) => list.scrollToIndex(index, { align: "start" }) }));
  return (
    <div
      ref={scroller}
      className={classes("scroll virtual", className)}
      {...(label && { role: "group", "aria-label": label, tabIndex: 0 })}
    >
      <div style={{ position: "relative", height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => (
          <div
            key={key}
            ref={list.measureElement}
            data-index={index}
            style={{ position: "absolute", top: start, width: "100%" }}
          >
            {children(items[index] as T, index)}
          </div>
        ))}
      </div>
    </div>
  );
}
