import { GitBranch, PackagePlus, Search, WifiOff } from "lucide-react";
import { type FormEvent, useState } from "react";
import { openAdopt } from "../adopt/AdoptDialog";
import type { Suggestion } from "../api/bindings";
import { call } from "../api/call";
import { useRead } from "../api/queries";
import { useTask } from "../api/useTask";
import { Button } from "../kit/Button";
import { Notice, Section, TwoLines } from "../kit/display";
import { SearchInput } from "../kit/inputs";
import { Loaded } from "../kit/Loaded";
import { hintOf, messageOf, plural, t } from "../text/i18n";
import { addSource } from "./open";

function Suggestions({ suggestions }: { suggestions: Suggestion[] }) {
  if (suggestions.length === 0)
    return <p className="card card-row faint">{t("Nothing was found. Try other words.")}</p>;
  return (
    <ul className="card">
      {suggestions.map(({ name, description, source, installs }) => (
        <li key={source + name} className="card-row">
          <span className="row-icon">
            <GitBranch />
          </span>
          <TwoLines title={name} text={t(description) || source} />
          {installs !== null && (
            <span className="count">{plural(installs, "{count} install", "{count} installs")}</span>
          )}
          <Button aria-label={t("Browse {name}", { name })} onClick={() => void addSource(source)}>
            {t("Browse")}
          </Button>
        </li>
      ))}
    </ul>
  );
}

function Directory() {
  const [text, setText] = useState("");
  const [results, setResults] = useState<Suggestion[]>();
  const { run, running, problem } = useTask();

  async function search(event: FormEvent) {
    event.preventDefault();
    const answer = await run((options) => call("search_directory", { text: text.trim() }, options));
    setResults(answer?.suggestions);
  }

  return (
    <Section
      title={t("Search skills.sh")}
      text={t("A public directory of skills. It is contacted only when you search.")}
    >
      <form className="row" onSubmit={search}>
        <SearchInput className="grow" label={t("What should it do?")} value={text} onChange={setText} />
        <Button type="submit" icon={Search} busy={running} disabled={!text.trim()}>
          {t("Search")}
        </Button>
      </form>
      {problem && (
        <div role="alert">
          <Notice tone="warn" icon={WifiOff}>
            <p>{messageOf(problem)}</p>
            <p className="soft">{hintOf(problem)}</p>
          </Notice>
        </div>
      )}
      {results && <Suggestions suggestions={results} />}
    </Section>
  );
}

export function DiscoverView() {
  const featured = useRead("featured", {});
  const unmanaged = useRead("unmanaged", {}).data?.skills.length ?? 0;
  return (
    <section className="column grow" aria-label={t("Discover")}>
      <header className="bar">
        <h1 className="grow">{t("Discover")}</h1>
        <Button icon={PackagePlus} onClick={() => void addSource()}>
          {t("Add source")}
        </Button>
      </header>
      <div className="scroll grow">
        <div className="page stack loose">
          {unmanaged > 0 && (
            <Notice
              tone="accent"
              actions={
                <Button compact onClick={openAdopt}>
                  {t("Adopt…")}
                </Button>
              }
            >
              {plural(
                unmanaged,
                "{count} skill in your agents' folders is not managed yet.",
                "{count} skills in your agents' folders are not managed yet.",
              )}
            </Notice>
          )}
          <Directory />
          <Section
            title={t("Well-known repositories")}
            text={t("Browse one to read its skills and choose among them.")}
          >
            <Loaded read={featured}>{(answer) => <Suggestions {...answer} />}</Loaded>
          </Section>
        </div>
      </div>
    </section>
  );
}
