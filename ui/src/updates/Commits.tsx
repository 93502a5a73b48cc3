import type { AvailableUpdate } from "../api/bindings";
import { formatDay, formatMoment } from "../text/format";
import { plural } from "../text/i18n";

export function Commits({ update: { commits, commit_count } }: { update: AvailableUpdate }) {
  if (commits.length === 0) return null;
  const earlier = commit_count - commits.length;
  return (
    <ol className="card commits">
      {commits.map(({ id, subject, author, time }) => (
        <li key={id} className="card-row">
          <span className="grow selectable">{subject}</span>
          <span className="clip small faint commit-author">{author}</span>
          <span className="count" title={formatMoment(time)}>
            {formatDay(time)}
          </span>
        </li>
      ))}
      {earlier > 0 && (
        <li className="card-row faint">
          {plural(earlier, "and {count} earlier commit", "and {count} earlier commits")}
        </li>
      )}
    </ol>
  );
}
