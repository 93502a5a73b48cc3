import "./styles/tokens.css";
import "./styles/base.css";
import "./kit/controls.css";
import "./kit/surfaces.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient, readAhead } from "./api/queries";
import { App } from "./app/App";
import { connectWindow } from "./app/connect";

connectWindow();
readAhead();

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <App />
  </QueryClientProvider>,
);
