import { File } from "lucide-react";
import type { FileContent } from "../api/bindings";
import { Empty } from "../kit/display";
import { formatSize } from "../text/format";
import { t } from "../text/i18n";

export function NotText({ path, content }: { path: string; content: FileContent }) {
  const size = formatSize(content.size);
  if (!content.image) {
    return <Empty icon={File} title={path} text={t("{size}. It is not text, or is too large to show.", { size })} />;
  }
  return (
    <div className="empty scroll">
      <img src={content.image} alt={path} style={{ maxWidth: "100%", minHeight: 0, objectFit: "contain" }} />
      <p>{size}</p>
    </div>
  );
}
