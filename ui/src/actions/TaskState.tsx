import type { Task } from "../api/useTask";
import { useCloseDialog } from "../kit/dialogs";
import { TaskProgress } from "../kit/TaskProgress";
import { ProblemNotice } from "./ProblemList";

/** For a dialog that has nothing to offer without its task: stopping the task closes it. */
export function TaskState({ task, onFixed }: { task: Task; onFixed?: () => void }) {
  const close = useCloseDialog();
  if (!task.problem) return <TaskProgress task={{ ...task, cancel: close }} />;
  return (
    <div role="alert">
      <ProblemNotice problem={task.problem} onFixed={onFixed} />
    </div>
  );
}
