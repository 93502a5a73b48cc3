import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { logFault } from "../api/shell";
import { Button } from "../kit/Button";
import { Empty } from "../kit/display";
import { t } from "../text/i18n";

/** Keeps a fault in one view from blanking the whole window. */
export class CrashBoundary extends Component<{ children: ReactNode }, { fault: string | null }> {
  state = { fault: null };

  static getDerivedStateFromError = (error: unknown) => ({ fault: String(error) });

  componentDidCatch(error: Error) {
    void logFault(`${error}\n${error.stack ?? ""}`);
  }

  render() {
    if (this.state.fault === null) return this.props.children;
    const text = t("Your skills are untouched. The log file has more on this error: {fault}", {
      fault: this.state.fault,
    });
    return (
      <Empty icon={CircleAlert} title={t("This could not be shown")} text={text}>
        <Button onClick={() => this.setState({ fault: null })}>{t("Try again")}</Button>
      </Empty>
    );
  }
}
