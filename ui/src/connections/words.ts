import type { Connection } from "../api/bindings";
import { formatList } from "../text/format";
import { plural, t } from "../text/i18n";

const NAMED = 4;

export const folderName = (path: string) => path.split(/[\\/]/).pop() ?? path;

/** Empty if nothing needs it. */
export function neededBy({ skills, projects }: Connection) {
  const users = skills.length > 0 ? skills : projects.map(folderName);
  const rest = users.length > NAMED ? [plural(users.length - NAMED, "{count} more", "{count} more")] : [];
  return users.length > 0 ? t("Needed by {users}.", { users: formatList([...users.slice(0, NAMED), ...rest]) }) : "";
}

export function whereabouts({ place, method, state, variable }: Connection) {
  if (place === "environment") return t("Read from {variable}", { variable });
  if (state === "expired") return t("The provider or the keyring no longer has its token");
  if (place === null) return t("Connect it, or set {variable}", { variable });
  return method === "token"
    ? t("Token in the system keyring, given as {variable}", { variable })
    : t("Signed in; kept in the system keyring, given as {variable}", { variable });
}
