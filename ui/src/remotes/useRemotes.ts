import type { Problem, Remote, Team } from "../api/bindings";
import { useRead } from "../api/queries";

export const useRemotes = (): Remote[] => useRead("remotes", {}).data?.remotes ?? [];

export const useTeamRemotes = () => useRemotes().filter(({ team }) => team);

/** Nothing for a team that only a project's lock points to. */
export const useTeam = (name: string | null): Team | undefined =>
  useRead("teams", name === null ? null : {}).data?.teams.find((team) => team.name === name);

export const isBucket = ({ url }: Remote) => url.startsWith("s3://");

/** These tell of a state, which the user may have mended since the sync that met it. */
const MENDABLE = ["forked", "withdrawn", "needs_approval", "team_list"];
const isMendable = ({ code }: Problem) => MENDABLE.includes(code);

/** `remotes` without the warnings that no longer hold. */
export function useStanding(remotes: Remote[]): Remote[] {
  const request = remotes.some(({ warnings }) => warnings.some(isMendable)) ? {} : null;
  const found = useRead("doctor", request).data?.problems ?? [];
  const teams = useRead("teams", request).data?.teams ?? [];
  const present = [...found, ...teams.flatMap(({ problems }) => problems)];
  const holds = (warning: Problem) =>
    !isMendable(warning) || present.some(({ code, skill }) => code === warning.code && skill === warning.skill);
  return remotes.map((remote) => ({ ...remote, warnings: remote.warnings.filter(holds) }));
}
