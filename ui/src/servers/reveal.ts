/** As a `ref`, brings a message into view when it appears in a dialog that scrolls. */
export const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });
