import { useState } from "react";
import { useRead } from "../api/queries";
import { Field, Input, Select, TextArea } from "../kit/inputs";
import { Segmented } from "../kit/Tabs";
import { t } from "../text/i18n";
import type { LaunchForm } from "./launchForm";

type Props = { form: LaunchForm; change: (fields: Partial<LaunchForm>) => void };

/** No connection has a space in its name. */
const NEW = " new";

function ConnectionField({ form, change }: Props) {
  const known = useRead("connections", {}).data?.connections ?? [];
  const [isNaming, setNaming] = useState(false);
  const help =
    form.kind === "url" ? t("Its token is sent as a bearer token.") : t("Its token is passed in its usual variable.");

  function choose(value: string) {
    setNaming(value === NEW);
    change({ connection: value === NEW ? "" : value });
  }

  return (
    <div className="server-fields">
      <Field label={t("Connection")} help={help}>
        <Select value={isNaming ? NEW : form.connection} onChange={choose}>
          <option value="">{t("None")}</option>
          {known.map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
          <option value={NEW}>{t("Another…")}</option>
        </Select>
      </Field>
      {isNaming && (
        <Field label={t("Name of the connection")} help={t("You are asked for its token next.")}>
          <Input value={form.connection} onChange={(connection) => change({ connection })} />
        </Field>
      )}
    </div>
  );
}

export function LaunchFields({ form, change }: Props) {
  const secret = { placeholder: "{connection:NAME}" };
  return (
    <>
      <div className="row">
        <Segmented
          label={t("How it is reached")}
          value={form.kind}
          onChange={(kind) => change({ kind })}
          choices={[
            { id: "command", label: t("A command") },
            { id: "url", label: t("A URL") },
          ]}
        />
      </div>
      {form.kind === "command" ? (
        <>
          <Field
            label={t("Command")}
            help={t("It runs with your rights. {placeholder} stands for the folder that the agent works in.", {
              placeholder: "{project}",
            })}
          >
            <Input
              className="mono"
              value={form.command}
              onChange={(command) => change({ command })}
              placeholder={t("npx -y @modelcontextprotocol/server-memory")}
            />
          </Field>
          <Field
            label={t("Variables")}
            help={t("NAME=value, one to a line. For a secret, write {placeholder}.", secret)}
          >
            <TextArea
              className="mono"
              rows={2}
              spellCheck={false}
              value={form.variables}
              onChange={(variables) => change({ variables })}
            />
          </Field>
        </>
      ) : (
        <>
          <Field label={t("URL")} help={t("The server's streamable HTTP address.")}>
            <Input
              className="mono"
              value={form.url}
              onChange={(url) => change({ url })}
              placeholder={t("https://example.org/mcp")}
            />
          </Field>
          <Field
            label={t("Headers")}
            help={t("Name: value, one to a line. For a secret, write {placeholder}.", secret)}
          >
            <TextArea
              className="mono"
              rows={2}
              spellCheck={false}
              value={form.headers}
              onChange={(headers) => change({ headers })}
            />
          </Field>
        </>
      )}
      <ConnectionField form={form} change={change} />
    </>
  );
}
