import { useEffect } from "react";
import type { Name } from "../api/call";
import { queryClient } from "../api/queries";

const EVERY_MS = 2000;

/** Reads again now and then, since a process that is killed announces nothing. */
export function useLookingAgain(name: Name, on: boolean) {
  useEffect(() => {
    if (!on) return;
    const look = () => queryClient.invalidateQueries({ queryKey: [name] }, { cancelRefetch: false });
    const timer = setInterval(look, EVERY_MS);
    return () => clearInterval(timer);
  }, [name, on]);
}
