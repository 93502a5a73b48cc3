import { Laptop, type LucideIcon, Users } from "lucide-react";
import { useState } from "react";
import { act } from "../actions/act";
import { useRefusal } from "../actions/useRefusal";
import type { Remote } from "../api/bindings";
import { call } from "../api/call";
import { openRemote } from "../app/navigation";
import { Dialog } from "../kit/Dialog";
import { openDialog } from "../kit/dialogs";
import { Field, Input } from "../kit/inputs";
import { Segmented } from "../kit/Tabs";
import { t } from "../text/i18n";
import { type Bucket, bucketAddress, bucketOf, NO_BUCKET, teamNameFor } from "./address";
import { syncNow } from "./syncing";
import { useRemotes } from "./useRemotes";
import "./remotes.css";

export const OWN_NAME = "home";

/** `replacing` is a remote whose address never worked. */
type Props = { team?: boolean; s3?: boolean; replacing?: Remote };

export const addRemote = (props: Props = {}) => openDialog(<AddRemoteDialog {...props} />);

type KindProps = { icon: LucideIcon; title: string; text: string; on: boolean; disabled?: boolean; choose: () => void };

function Kind({ icon: Icon, title, text, on, disabled, choose }: KindProps) {
  return (
    <button type="button" className="remote-kind" aria-pressed={on} disabled={disabled} onClick={choose}>
      <Icon />
      <span className="medium">{title}</span>
      <span className="small soft">{text}</span>
    </button>
  );
}

function BucketFields({ bucket, onChange }: { bucket: Bucket; onChange: (bucket: Bucket) => void }) {
  return (
    <>
      <Field
        label={t("Bucket and folder")}
        help={t("Credentials come from your AWS profile or variables. Skillyard stores none.")}
      >
        <Input
          placeholder={t("acme-skills/library")}
          value={bucket.path}
          onChange={(path) => onChange(bucketOf(path) ?? { ...bucket, path })}
        />
      </Field>
      <div className="remote-pair">
        <Field label={t("Endpoint")}>
          <Input
            placeholder={t("Your profile's, or Amazon's")}
            value={bucket.endpoint}
            onChange={(endpoint) => onChange({ ...bucket, endpoint })}
          />
        </Field>
        <Field label={t("Region")}>
          <Input
            placeholder={t("Your profile's")}
            value={bucket.region}
            onChange={(region) => onChange({ ...bucket, region })}
          />
        </Field>
      </div>
    </>
  );
}

function AddRemoteDialog({ replacing, ...wanted }: Props) {
  const known = useRemotes();
  const [others] = useState(() => known.filter(({ name }) => name !== replacing?.name));
  const own = others.find(({ team }) => !team);
  const [team, setTeam] = useState(replacing?.team ?? wanted.team ?? own !== undefined);
  const [bucket, setBucket] = useState(wanted.s3 ? NO_BUCKET : bucketOf(replacing?.url ?? ""));
  const [repository, setRepository] = useState(bucket ? "" : (replacing?.url ?? ""));
  const [typedName, setName] = useState(replacing?.name ?? "");
  const { refusal, onRefusal } = useRefusal();
  const isS3 = team && bucket !== null;
  const url = isS3 ? bucketAddress(bucket) : repository.trim();
  const suggested = team ? teamNameFor(url) : OWN_NAME;
  const stale = known.find(({ name }) => name === replacing?.name);

  async function add() {
    const request = { name: typedName.trim() || suggested, url, team };
    if (stale && !(await act("remote_remove", { name: stale.name }, { onRefusal, quiet: true }))) return false;
    if (!(await act("remote_add", request, { onRefusal, quiet: true }))) return false;
    // The core may have tidied the name.
    const { remotes } = await call("remotes", {});
    const name = remotes.find(({ name }) => others.every((other) => other.name !== name))?.name ?? request.name;
    openRemote(name);
    void syncNow(name);
  }

  return (
    <Dialog
      size="medium"
      title={replacing ? t("Change {name}", { name: replacing.name }) : t("Add a remote")}
      submit={{ label: t("Add and sync"), disabled: !url, run: add }}
    >
      <div className="remote-pair" role="group" aria-label={t("Who it is for")}>
        <Kind
          icon={Laptop}
          title={t("My machines")}
          text={
            own
              ? t("They sync through {name} already.", { name: own.name })
              : t("Gets everything: all your skills, private ones too. Only you should be able to read it.")
          }
          on={!team}
          disabled={own !== undefined}
          choose={() => setTeam(false)}
        />
        <Kind
          icon={Users}
          title={t("A team")}
          text={t("Gets only the skills that you share. The team's skills appear in your Library.")}
          on={team}
          choose={() => setTeam(true)}
        />
      </div>
      {team && (
        <div>
          <Segmented
            label={t("Kept in")}
            value={isS3 ? "s3" : "git"}
            onChange={(kind) => setBucket(kind === "s3" ? (bucket ?? NO_BUCKET) : null)}
            choices={[
              { id: "git", label: t("Git repository") },
              { id: "s3", label: t("S3 bucket") },
            ]}
          />
        </div>
      )}
      {isS3 ? (
        <BucketFields bucket={bucket} onChange={setBucket} />
      ) : (
        <Field label={t("Address")} help={t("A git repository. Your own git signs in, with your keys and helpers.")}>
          <Input
            placeholder={team ? t("git@github.com:acme/skills.git") : t("git@github.com:you/skills.git")}
            value={repository}
            onChange={setRepository}
          />
        </Field>
      )}
      <Field label={t("Name")}>
        <Input placeholder={suggested} value={typedName} onChange={setName} />
      </Field>
      {refusal}
    </Dialog>
  );
}
