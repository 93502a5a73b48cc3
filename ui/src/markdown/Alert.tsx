import { Info, Lightbulb, type LucideIcon, MessageSquareWarning, OctagonAlert, TriangleAlert } from "lucide-react";
import type { ComponentProps } from "react";
import type { ExtraProps } from "react-markdown";
import { t } from "../text/i18n";

const kinds = (): Record<string, [LucideIcon, string]> => ({
  note: [Info, t("Note")],
  tip: [Lightbulb, t("Tip")],
  important: [MessageSquareWarning, t("Important")],
  warning: [TriangleAlert, t("Warning")],
  caution: [OctagonAlert, t("Caution")],
});

/** A quotation, with a title if it is one of GitHub's alerts. */
export function Alert({ node, children, ...attributes }: ComponentProps<"blockquote"> & ExtraProps) {
  const [Icon, title] = kinds()[String(node?.properties.dataAlert)] ?? [];
  return (
    <blockquote {...attributes}>
      {Icon && (
        <p className="row alert-title">
          <Icon />
          {title}
        </p>
      )}
      {children}
    </blockquote>
  );
}
