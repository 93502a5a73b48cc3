import type { Inputs, ToolInputs } from "../api/bindings";
import { Badge, Disclosure, Fact } from "../kit/display";
import { t } from "../text/i18n";

function Parameters({ tool: { name, parameters } }: { tool: ToolInputs }) {
  return (
    <Disclosure lazy summary={`${name}(${parameters.map((parameter) => parameter.name).join(", ")})`}>
      <ul className="parameters">
        {parameters.length === 0 && <li className="faint">{t("It has no parameters.")}</li>}
        {parameters.map(({ name, kind, required, description }) => (
          <li key={name}>
            <span className="row wrap">
              <code>{name}</code>
              <span className="faint">{kind}</span>
              {required && <Badge>{t("required")}</Badge>}
            </span>
            {description && <p className="soft">{description}</p>}
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

/** Lines for a skill's `dl.facts`. */
export function InputFacts({ name, inputs: { hint, arguments: names, tools } }: { name: string; inputs: Inputs }) {
  return (
    <>
      <Fact label={t("Call it as")}>{hint && <code>{`/${name} ${hint}`}</code>}</Fact>
      <Fact label={t("Arguments")} list={names} mono />
      <Fact label={t("Parameters")}>
        {tools.length > 0 && tools.map((tool) => <Parameters key={tool.name} tool={tool} />)}
      </Fact>
    </>
  );
}
