import { Layers2 } from "lucide-react";
import type { Found } from "../api/bindings";
import { useRead } from "../api/queries";
import { Chips, Disclosure, Notice } from "../kit/display";
import { Loaded } from "../kit/Loaded";
import { Scroll } from "../kit/Scroll";
import { categoryLabel } from "../library/categories";
import { Markdown } from "../markdown/Markdown";
import { plural, t } from "../text/i18n";
import { ReviewReport } from "./ReviewReport";

export function FoundPreview({ found: { name, tree, path, description, category, same_name } }: { found: Found }) {
  const read = useRead("preview_found", { name, tree });
  return (
    <Scroll className="stack grow found-page" label={t("Preview")}>
      <div className="selectable">
        <h3 className="detail-title">{name}</h3>
        <p className="faint">{[categoryLabel(category), path !== "." && path].filter(Boolean).join(" · ")}</p>
      </div>
      {same_name && (
        <Notice tone="warn" icon={Layers2}>
          {t("The Library has another skill of this name. Both are kept; installing asks which one agents get.")}
        </Notice>
      )}
      <p className="selectable">{description}</p>
      <Loaded read={read}>
        {({ body, files, review }) => (
          <>
            <ReviewReport review={review} />
            <Disclosure summary={plural(files.length, "{count} file", "{count} files")}>
              <Chips mono items={files} />
            </Disclosure>
            <hr className="detail-rule" />
            <Markdown text={body} />
          </>
        )}
      </Loaded>
    </Scroll>
  );
}
