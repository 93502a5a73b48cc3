import { complain } from "../actions/act";
import type { Fix, Server } from "../api/bindings";
import { call, type Request } from "../api/call";
import { openDialog } from "../kit/dialogs";
import { ApproveDialog } from "./ApproveDialog";
import { ServerDialog } from "./ServerDialog";

export const addServer = () => openDialog(<ServerDialog />);
export const editServer = (server: Server) => openDialog(<ServerDialog server={server} />);
export const reviewTools = (name: string) => openDialog(<ServerDialog review={name} />);

const approveServer = (request: Request<"server">) =>
  call("server", request).then((server) => openDialog(<ApproveDialog server={server} />), complain);

/** Two fixes are approvals, which the user must see first. False for any other. */
export function opensServerDialog({ kind, request }: Fix) {
  if (kind === "approve_server") void approveServer(request as Request<"server">);
  if (kind === "review_tools") reviewTools((request as { name: string }).name);
  return kind === "approve_server" || kind === "review_tools";
}
