import { create } from "zustand";
import type { Request } from "../api/call";

/** Where an agent is started, and with what. What is left out is the agent's own default. */
export type Scene = Request<"sight">;

/** The Prompt view's choices, which last while the user mends something elsewhere. */
export const useScene = create<Scene>(() => ({}));
