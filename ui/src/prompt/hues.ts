const HUES = 6;

/** With more skills than this, a bar's pieces would be too thin to see. */
export const MOST_IN_BAR = 80;

export const hueOf = (position: number) => `var(--hue-${position % HUES})`;
