import "./styles/tokens.css";
import "./styles/base.css";
import "./kit/controls.css";
import "./kit/surfaces.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { queryClient, readAhead } from "./api/queries";
import { App } from "./app/App";
import { connectWindow } from "./app/connect";
import { fillMenuBar } from "./desktop/menuBar";
import { reopenEditor } from "./editor/openDraft";
import { followLanguage } from "./text/languages";

connectWindow();
readAhead();
void reopenEditor();

const root = createRoot(document.getElementById("root") as HTMLElement);

// Rendering again, unlike mounting again, keeps what is typed in any field.
followLanguage(() => {
  void fillMenuBar();
  root.render(
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>,
  );
});
