import { ExternalLink } from "lucide-react";
import { complain } from "../actions/act";
import type { Connection, ConnectionMethod, ConnectionSetup, Provider } from "../api/bindings";
import { openLink } from "../api/shell";
import { Disclosure } from "../kit/display";
import { Field, Input, Select } from "../kit/inputs";
import { t } from "../text/i18n";

type Props = {
  method: ConnectionMethod;
  provider: Provider | undefined;
  setup: ConnectionSetup;
  change: (fields: Partial<ConnectionSetup>) => void;
};

export function ProviderLink({ url, label }: { url: string; label: string }) {
  return (
    <button
      type="button"
      className="link accent small provider-link"
      title={url}
      onClick={() => openLink(url).catch(complain)}
    >
      {label}
      <ExternalLink />
    </button>
  );
}

type TextKey = Exclude<keyof ConnectionSetup, "scopes" | "port">;
type TextProps = Pick<Props, "setup" | "change"> & { of: TextKey; label: string; help?: string; example?: string };

function TextField({ setup, change, of, label, help, example }: TextProps) {
  return (
    <Field label={label} help={help}>
      <Input value={setup[of] ?? ""} placeholder={example} onChange={(text) => change({ [of]: text })} />
    </Field>
  );
}

type ClientProps = Props & { earlier: ConnectionSetup; secret: string; setSecret: (text: string) => void };

/** What every sign-in takes. */
export function ClientFields({ method, provider, setup, change, earlier, secret, setSecret }: ClientProps) {
  const form = { setup, change };
  const isDemanded = provider?.needs_client_secret.includes(method);
  const isKnown = earlier.client_id && earlier.client_id === setup.client_id;
  const redirect = provider?.redirect ?? "http://127.0.0.1/callback";
  return (
    <>
      {!provider && <TextField {...form} of="server" label={t("Server")} example={t("https://login.example.com")} />}
      <div className="stack tight">
        <TextField {...form} of="client_id" label={t("Client id")} />
        <p className="small faint selectable">
          {method === "browser"
            ? t("Of your own OAuth client, with the redirect address {redirect}", { redirect })
            : t("Of your own OAuth client, with the device flow turned on.")}
        </p>
        {provider && (
          <ProviderLink url={provider.client_page} label={t("Register one at {name}", { name: provider.title })} />
        )}
      </div>
      <div className="connect-pair">
        <Field label={t("Client secret")}>
          <Input
            type="password"
            value={secret}
            placeholder={isKnown ? t("As before") : isDemanded ? t("Required") : t("Optional")}
            onChange={setSecret}
          />
        </Field>
        <Field label={t("Scopes")}>
          <Input
            value={setup.scopes.join(" ")}
            placeholder={provider?.scopes.join(" ") ?? t("The usual ones")}
            onChange={(text) => change({ scopes: text ? [text] : [] })}
          />
        </Field>
      </div>
    </>
  );
}

/** What few need. */
export function MoreFields({
  method,
  provider,
  providers,
  setup,
  change,
  connection,
}: Props & { providers: Provider[]; connection: Connection }) {
  const form = { setup, change };
  const signsIn = method === "browser" || method === "device";
  return (
    <Disclosure summary={t("More options")}>
      <div className="connect-pair connect-more">
        <Field label={t("Provider")}>
          <Select
            disabled={providers.some(({ id }) => id === connection.name)}
            value={setup.provider ?? ""}
            onChange={(provider) => change({ provider })}
          >
            <option value="">{t("Other")}</option>
            {providers.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </Select>
        </Field>
        {provider && <TextField {...form} of="server" label={t("Your own server")} />}
        {method !== "environment" && (
          <TextField {...form} of="variable" label={t("Environment variable")} example={connection.variable} />
        )}
        <TextField {...form} of="test_url" label={t("Address to test at")} />
        {method === "browser" && (
          <>
            <Field label={t("Redirect port")}>
              <Input
                inputMode="numeric"
                value={String(setup.port ?? "")}
                onChange={(text) =>
                  /^\d*$/.test(text) && Number(text) < 2 ** 16 && change({ port: Number(text) || null })
                }
              />
            </Field>
            <TextField {...form} of="authorize_url" label={t("Authorization endpoint")} />
          </>
        )}
        {method === "device" && <TextField {...form} of="device_url" label={t("Device endpoint")} />}
        {signsIn && (
          <>
            <TextField {...form} of="token_url" label={t("Token endpoint")} />
            <TextField {...form} of="revoke_url" label={t("Revocation endpoint")} />
          </>
        )}
      </div>
    </Disclosure>
  );
}
