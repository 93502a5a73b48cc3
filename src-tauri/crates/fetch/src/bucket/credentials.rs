//! AWS's chain of credentials: variables, web identity, the profile, the container, the instance.

use crate::Code;
use skillyard_skill::{Phrase, Quotable};
use std::path::Path;
use std::process::Stdio;

use object_store::RetryConfig;
use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key, AwsCredential};
use url::{Host, Url};

use super::settings::Settings;
use super::transport::{Connector, Waiter};
use super::{address, failure};
use crate::error::{Error, Result, cannot};
use crate::http::{self, bad_setting, root_cause};

/// Profiles with one of these are signed in by the `aws` program, which keeps their sessions.
const SIGNED_IN: [&str; 4] = ["role_arn", "sso_session", "sso_start_url", "login_session"];
const CONTAINER_HOSTS: [&str; 4] = ["localhost", "169.254.170.2", "169.254.170.23", "[fd00:ec2::23]"];

pub struct Chain<'a> {
    pub settings: &'a Settings<'a>,
    pub waiter: &'a Waiter,
}

fn unusable(source: &dyn Quotable, cause: impl Quotable, hint: Phrase) -> Error {
    Error::new(
        Code::NoCredentials,
        wording!("No AWS credentials came from {source}: {cause}.", source = source, cause = cause),
        hint,
    )
}

fn credential(source: &dyn Quotable, [id, secret, token]: [Option<&str>; 3]) -> Result<AwsCredential> {
    let hint = phrase!("Give both the key's id and its secret, as they were issued.");
    let (Some(key_id), Some(secret_key)) = (id, secret) else {
        return Err(unusable(source, phrase!("the key's id or its secret is missing"), hint));
    };
    // These go into headers.
    if !id.iter().chain(&token).all(|value| value.chars().all(|it| it.is_ascii_graphic())) {
        return Err(unusable(
            source,
            phrase!("the key's id or the token has a space or an odd character"),
            hint,
        ));
    }
    Ok(AwsCredential { key_id: key_id.into(), secret_key: secret_key.into(), token: token.map(Into::into) })
}

fn from_json(source: &dyn Quotable, bytes: &[u8]) -> Result<AwsCredential> {
    let document = http::json(bytes).unwrap_or_default();
    let field = |name: &str| document[name].as_str().filter(|value| !value.is_empty());
    credential(
        source,
        [field("AccessKeyId"), field("SecretAccessKey"), field("SessionToken").or(field("Token"))],
    )
}

impl Chain<'_> {
    /// None if nothing is set up. What is set up and fails is an error, never a reason to be someone else.
    pub fn resolve(&self) -> Result<Option<AwsCredential>> {
        let settings = self.settings;
        let keys = ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"]
            .map(|it| settings.variable(it));
        if keys[0].or(keys[1]).is_some() {
            return credential(&phrase!("AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"), keys).map(Some);
        }
        let identity = ["AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN", "AWS_ROLE_SESSION_NAME"];
        let in_profile = ["web_identity_token_file", "role_arn", "role_session_name"];
        for values in [identity.map(|it| settings.variable(it)), in_profile.map(|it| settings.in_profile(it))]
        {
            if let [Some(file), Some(role), session] = values {
                return self.of_web_identity(file, role, session).map(Some);
            }
        }
        if let Some(found) = self.of_profile()? {
            return Ok(Some(found));
        }
        self.of_container()?.map_or_else(|| self.of_instance(), |found| Ok(Some(found)))
    }

    fn of_profile(&self) -> Result<Option<AwsCredential>> {
        let settings = self.settings;
        let source = wording!("the profile {profile}", profile = settings.profile).quote();
        let keys = ["aws_access_key_id", "aws_secret_access_key", "aws_session_token"]
            .map(|it| settings.in_profile(it));
        if SIGNED_IN.iter().any(|key| settings.in_profile(key).is_some()) {
            let profile = format!("--profile={}", settings.profile);
            let command = ["aws", "configure", "export-credentials", "--format=process", &profile];
            let hint = phrase!("It needs version 2 of the `aws` program, signed in (`aws sso login`).");
            self.of_program(&source, &command.map(String::from), hint).map(Some)
        } else if keys[0].or(keys[1]).is_some() {
            credential(&source, keys).map(Some)
        } else if let Some(line) = settings.in_profile("credential_process") {
            let hint = phrase!("Run its credential_process by hand to see why.");
            let line = if cfg!(windows) { line.replace('\\', "/") } else { line.to_owned() };
            let command = shell_words::split(&line).map_err(|cause| unusable(&source, cause, hint))?;
            self.of_program(&source, &command, hint).map(Some)
        } else {
            Ok(None)
        }
    }

    /// What the program prints is never shown, since it may hold secrets.
    fn of_program(&self, source: &dyn Quotable, words: &[String], hint: Phrase) -> Result<AwsCredential> {
        let context = self.settings.context;
        let (program, arguments) =
            words.split_first().ok_or_else(|| unusable(source, phrase!("no command"), hint))?;
        let mut command = tokio::process::Command::new(program);
        command.args(arguments).env_clear().envs(context.env).current_dir(context.home);
        command.stdin(Stdio::null()).kill_on_drop(true);
        #[cfg(windows)]
        command.creation_flags(crate::CREATE_NO_WINDOW);
        let output = self.waiter.wait(context, program, 0, async { command.output().await })?;
        match output.map_err(|cause| {
            unusable(
                source,
                wording!("{program} did not start ({cause})", program = program, cause = cause).quote(),
                hint,
            )
        })? {
            output if output.status.success() => from_json(source, &output.stdout),
            output => Err(unusable(
                source,
                wording!("{program} failed ({status})", program = program, status = output.status).quote(),
                hint,
            )),
        }
    }

    fn of_web_identity(&self, file: &str, role: &str, session: Option<&str>) -> Result<AwsCredential> {
        let settings = self.settings;
        let variables = ["AWS_ENDPOINT_URL_STS"];
        let endpoint = settings.checked(&variables, "", address::endpoint, phrase!("a plain http(s) URL"))?;
        let region = settings.region()?.unwrap_or_else(|| super::DEFAULT_REGION.to_owned());
        let builder = AmazonS3Builder::new()
            .with_config(Key::WebIdentityTokenFile, settings.context.cwd.join(file).to_string_lossy())
            .with_config(Key::RoleArn, role)
            .with_config(Key::RoleSessionName, session.unwrap_or("skillyard"))
            .with_config(Key::StsEndpoint, endpoint.unwrap_or(format!("https://sts.{region}.amazonaws.com")))
            .with_http_connector(Connector::proxied(settings.context)?);
        self.asked_of(builder, &"AWS STS")?.map_err(|error| {
            let hint = phrase!("Check the token file, and that the role trusts its issuer.");
            unusable(
                &wording!("the web identity for {role}", role = role).quote(),
                failure::cause(&error),
                hint,
            )
        })
    }

    /// object_store would pass over a full URI that has no token file, so this one is asked here.
    fn of_container(&self) -> Result<Option<AwsCredential>> {
        let settings = self.settings;
        let relative = settings.variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
        let full = settings.variable("AWS_CONTAINER_CREDENTIALS_FULL_URI").map(String::from);
        let Some(url) = relative.map(|path| format!("http://169.254.170.2{path}")).or(full) else {
            return Ok(None);
        };
        let url = Url::parse(&url).ok().filter(is_container).ok_or_else(|| {
            bad_setting(
                "AWS_CONTAINER_CREDENTIALS_FULL_URI",
                phrase!("an https URL, or one of this machine or its container"),
            )
        })?;
        let token = match settings.variable("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE") {
            Some(file) => Some(
                std::fs::read_to_string(Path::new(file))
                    .map_err(|cause| Error::io(cannot::READ, file, cause))?,
            ),
            None => settings.variable("AWS_CONTAINER_AUTHORIZATION_TOKEN").map(String::from),
        };
        let request = Connector::direct(settings.context)?.0.get(url);
        let request = token.into_iter().fold(request, |it, token| it.header("Authorization", token.trim()));
        let source = &phrase!("the container's credentials service");
        let answer = async { request.send().await?.error_for_status()?.bytes().await };
        let answer = self.waiter.wait(settings.context, source, 0, answer)?;
        let failed = |it: reqwest::Error| {
            unusable(source, root_cause(&it.without_url()), phrase!("Check the task's role."))
        };
        from_json(source, &answer.map_err(failed)?).map(Some)
    }

    fn of_instance(&self) -> Result<Option<AwsCredential>> {
        let settings = self.settings;
        if settings.is_on("AWS_EC2_METADATA_DISABLED") {
            return Ok(None);
        }
        let variables = ["AWS_EC2_METADATA_SERVICE_ENDPOINT"];
        let key = "ec2_metadata_service_endpoint";
        let endpoint =
            settings.checked(&variables, key, address::endpoint, phrase!("a plain http(s) URL"))?;
        let builder = AmazonS3Builder::new().with_http_connector(Connector::direct(settings.context)?);
        let builder = endpoint.into_iter().fold(builder, AmazonS3Builder::with_metadata_endpoint);
        // Most machines are not instances.
        Ok(self.asked_of(builder, &phrase!("the instance's metadata service"))?.ok())
    }

    fn asked_of(
        &self,
        builder: AmazonS3Builder,
        source: &dyn Quotable,
    ) -> Result<object_store::Result<AwsCredential>> {
        let once = RetryConfig { max_retries: 0, ..RetryConfig::default() };
        let asking = async {
            builder.with_bucket_name("none").with_retry(once).build()?.credentials().get_credential().await
        };
        match self.waiter.wait(self.settings.context, source, 0, asking)? {
            Ok(it) => {
                credential(source, [Some(&it.key_id), Some(&it.secret_key), it.token.as_deref()]).map(Ok)
            }
            Err(error) => Ok(Err(error)),
        }
    }
}

/// As AWS's tools have it: the token travels in the clear only to this machine or its container's agent.
fn is_container(url: &Url) -> bool {
    url.scheme() == "https"
        || CONTAINER_HOSTS.contains(&url.host_str().unwrap_or_default())
        || matches!(url.host(), Some(Host::Ipv4(it)) if it.is_loopback())
        || matches!(url.host(), Some(Host::Ipv6(it)) if it.is_loopback())
}
