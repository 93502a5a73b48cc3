import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Connection, ConnectionMethod, ConnectionSetup, Connections } from "../api/bindings";
import type { CallOptions } from "../api/call";
import { openLink } from "../api/shell";
import { useTask } from "../api/useTask";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { useCloseDialog } from "../kit/dialogs";
import { Notice } from "../kit/display";
import { Field, Input } from "../kit/inputs";
import { Segmented } from "../kit/Tabs";
import { t } from "../text/i18n";
import { ClientFields, MoreFields, ProviderLink } from "./SetupFields";
import { SignInProgress } from "./SignInProgress";
import { neededBy } from "./words";
import "./connections.css";

type Props = {
  known: Connections;
  /** It follows an install, which stands whatever the answer. */
  isOffer: boolean;
  done: () => void;
};

/** Asks for each of `known`'s connections in turn, in one dialog. */
export function ConnectDialog({ known: { connections, providers, keyring }, isOffer, done }: Props) {
  const [at, setAt] = useState(0);
  const connection = connections[at] as Connection;
  const [form, setForm] = useState(() => blankForm(connection));
  const task = useTask();
  const close = useCloseDialog();
  const { refusal, onRefusal } = useRefusal();

  const { name, title } = connection;
  const { setup, secret } = form;
  const provider = providers.find(({ id }) => id === setup.provider);
  const methods: ConnectionMethod[] = keyring
    ? [...(provider?.methods ?? (["token", "browser", "device"] as const)), "environment"]
    : ["environment"];
  const method = methods.find((one) => one === form.method) ?? (methods[0] as ConnectionMethod);
  const signsIn = method === "browser" || method === "device";
  const variable = setup.variable?.trim() || connection.variable;
  const change = (fields: Partial<ConnectionSetup>) => setForm({ ...form, setup: { ...setup, ...fields } });
  const setSecret = (text: string) => setForm({ ...form, secret: text });
  const following = connections[at + 1];

  function next(connection: Connection) {
    task.cancel();
    onRefusal(undefined);
    setForm(blankForm(connection));
    setAt(at + 1);
  }

  function send({ signal, onProgress }: CallOptions) {
    const options: CallOptions = {
      signal,
      onProgress(progress) {
        onProgress?.(progress);
        // If no browser opens, the dialog has the address.
        if (progress.sign_in && !progress.sign_in.user_code) openLink(progress.sign_in.url).catch(() => {});
      },
    };
    const given = secret.trim() || null;
    if (signsIn) {
      const request = { name, setup, device: method === "device", client_secret: given };
      return act("sign_in", request, { ...options, onRefusal });
    }
    const source = method === "token" ? { token: given } : { from_environment: true };
    return act("connect", { name, setup, ...source }, { ...options, onRefusal });
  }

  async function run() {
    onRefusal(undefined);
    if (!(await task.run(send))) return false;
    if (following) next(following);
    else done();
    return false;
  }

  const labels = { token: t("Token"), browser: t("Browser"), device: t("Device code"), environment: t("Variable") };
  const isReady = signsIn ? Boolean(setup.client_id?.trim()) : method === "environment" || Boolean(secret.trim());
  const step = task.running && task.progress?.sign_in;
  return (
    <Dialog
      title={t("Connect {name}", { name: title })}
      text={neededBy(connection) || t("Skills that name “{name}” in their header will use it.", { name })}
      cancel={isOffer ? t("Not now") : undefined}
      aside={
        connections.length > 1 && (
          <span className="count">{t("{done} of {total}", { done: at + 1, total: connections.length })}</span>
        )
      }
      actions={
        step ? (
          <Button onClick={task.cancel}>{t("Stop")}</Button>
        ) : (
          connections.length > 1 && <Button onClick={following ? () => next(following) : close}>{t("Skip")}</Button>
        )
      }
      submit={
        step
          ? undefined
          : { label: signsIn ? t("Sign in") : method === "token" ? t("Connect") : t("Save"), disabled: !isReady, run }
      }
    >
      {step ? (
        <SignInProgress step={step} />
      ) : (
        <div className="stack" key={name}>
          {refusal}
          {keyring ? (
            <div className="connect-methods">
              <Segmented
                label={t("How to connect")}
                choices={methods.map((id) => ({ id, label: labels[id] }))}
                value={method}
                onChange={(method) => setForm({ setup, method, secret: "" })}
              />
            </div>
          ) : (
            <Notice>
              {t(
                "No system keyring can be reached, and Skillyard keeps secrets nowhere else. Set {variable} to your token, and start Skillyard again.",
                { variable },
              )}
            </Notice>
          )}
          {method === "token" && (
            <div className="stack tight">
              <Field label={t("Access token")} help={t("It is kept in the system keyring, and nowhere else.")}>
                <Input type="password" autoFocus value={secret} onChange={setSecret} />
              </Field>
              {provider?.token_page && (
                <ProviderLink url={provider.token_page} label={t("Make a token at {name}", { name: provider.title })} />
              )}
            </div>
          )}
          {method === "environment" && (
            <Field label={t("Environment variable")} help={t("Skillyard reads it each time, and stores nothing.")}>
              <Input
                className="mono"
                value={setup.variable ?? ""}
                placeholder={connection.variable}
                onChange={(variable) => change({ variable })}
              />
            </Field>
          )}
          {signsIn && (
            <ClientFields {...{ method, provider, setup, change, secret, setSecret }} earlier={connection.setup} />
          )}
          <MoreFields {...{ method, provider, providers, setup, change, connection }} />
        </div>
      )}
    </Dialog>
  );
}

const blankForm = ({ method, setup }: Connection) => ({ method, setup, secret: "" });
