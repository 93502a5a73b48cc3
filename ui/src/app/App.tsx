import { type ComponentType, useEffect } from "react";
import { ActivityView } from "../activity/ActivityView";
import { useOverview } from "../api/queries";
import { ChangesView } from "../changes/ChangesView";
import { EditorView } from "../editor/EditorView";
import { guardComposition } from "../kit/composition";
import { Overlays } from "../kit/dialogs";
import { keepFocus } from "../kit/focus";
import { Loaded } from "../kit/Loaded";
import { LibraryView } from "../library/LibraryView";
import { ProjectsView } from "../projects/ProjectsView";
import { PromptView } from "../prompt/PromptView";
import { RemotesView } from "../remotes/RemotesView";
import { SettingsView } from "../settings/SettingsView";
import { DiscoverView } from "../sources/DiscoverView";
import { UpdatesView } from "../updates/UpdatesView";
import { Welcome } from "../welcome/Welcome";
import { CrashBoundary } from "./CrashBoundary";
import { DropZone } from "./DropZone";
import { useNavigation, type View } from "./navigation";
import { Sidebar } from "./Sidebar";
import { StatusBar } from "./StatusBar";
import "./app.css";

const VIEWS: Record<View, ComponentType> = {
  skills: LibraryView,
  projects: ProjectsView,
  prompt: PromptView,
  activity: ActivityView,
  discover: DiscoverView,
  changes: ChangesView,
  updates: UpdatesView,
  remotes: RemotesView,
  settings: SettingsView,
};

function Frame() {
  const view = useNavigation((state) => state.view);
  const editing = useNavigation((state) => state.editing);
  const Current = VIEWS[view];
  return (
    <>
      <div className="columns grow" data-editing={editing !== null}>
        <Sidebar />
        <main className="columns grow">
          <CrashBoundary key={editing?.name ?? view}>
            {editing ? <EditorView {...editing} /> : <Current />}
          </CrashBoundary>
        </main>
      </div>
      <StatusBar />
    </>
  );
}

export function App() {
  const welcomed = useOverview("welcomed");
  useEffect(guardComposition, []);
  useEffect(keepFocus, []);
  return (
    <div className="app column">
      <Loaded read={welcomed}>{(isWelcomed) => (isWelcomed ? <Frame /> : <Welcome />)}</Loaded>
      <DropZone />
      <Overlays />
    </div>
  );
}
