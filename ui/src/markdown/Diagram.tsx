import { QueryClient, useQuery } from "@tanstack/react-query";
import { type ReactNode, useSyncExternalStore } from "react";
import { usePreferences } from "../kit/preferences";
import { Scroll } from "../kit/Scroll";
import { useSettled } from "../kit/useSettled";
import { t } from "../text/i18n";

/** Drawing takes longer than a key may, so it waits for a pause in the typing. */
const PAUSE = 300;

/** Below it the labels cannot be read, so a wider diagram scrolls. */
const SMALLEST_SCALE = 0.7;

/** Apart from the core's answers, which go stale with the Library. */
const pictures = new QueryClient({
  defaultOptions: { queries: { networkMode: "always", retry: false, staleTime: Infinity, gcTime: 60_000 } },
});

/** As an image, in which a browser runs and loads nothing. */
async function draw(code: string, isDark: boolean) {
  const { default: mermaid } = await import("mermaid");
  const { svg } = await mermaid.render("diagram", code, { config: { theme: isDark ? "dark" : "neutral" } });
  // An image needs a size of its own, where a drawing in a page takes the page's.
  const element = new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("svg");
  if (!element) throw new Error("no picture");
  const { width, height } = element.viewBox.baseVal;
  element.setAttribute("width", `${width}`);
  element.setAttribute("height", `${height}`);
  const src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(element))}`;
  return { src, style: { minWidth: width * SMALLEST_SCALE } };
}

const systemIsDark = () => matchMedia("(prefers-color-scheme: dark)");

function onSystemTheme(changed: () => void) {
  const query = systemIsDark();
  query.addEventListener("change", changed);
  return () => query.removeEventListener("change", changed);
}

/** Shows its `children`, the code, until there is a picture, and if there can be none. */
export function Diagram({ code, line, children }: { code: string; line: unknown; children: ReactNode }) {
  const theme = usePreferences((preferences) => preferences.theme);
  const isSystemDark = useSyncExternalStore(onSystemTheme, () => systemIsDark().matches);
  const isDark = theme === "system" ? isSystemDark : theme === "dark";
  const isDue = useSettled<string | null>(code, PAUSE, null) === code;
  const { data, error } = useQuery(
    { queryKey: [code, isDark], queryFn: () => draw(code, isDark), enabled: isDue },
    pictures,
  );
  return (
    <figure className="diagram" data-line={line}>
      {data ? (
        <Scroll label={t("Diagram")}>
          <img {...data} alt={t("Diagram")} />
        </Scroll>
      ) : (
        children
      )}
      {error && (
        <figcaption className="small warn keep-lines">
          {t("This diagram cannot be drawn: {cause}", { cause: error.message })}
        </figcaption>
      )}
    </figure>
  );
}
