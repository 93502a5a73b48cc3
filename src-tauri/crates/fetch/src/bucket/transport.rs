//! HTTP for object_store with the user's settings, and waiting for it from blocking code.

use skillyard_skill::Quotable;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use object_store::ClientOptions;
use object_store::client::{HttpClient, HttpConnector};
use reqwest::{Client, ClientBuilder, redirect};
use tokio::runtime::{Builder, Runtime};

use crate::error::{Error, Result, cannot};
use crate::http::{self, CONNECT_TIMEOUT, USER_AGENT, root_cause};
use crate::{Context, job};

/// An upload shows no progress, so it gets the time that it would take at this rate.
const SLOWEST_BYTES_A_SECOND: u64 = 16 << 10;

/// object_store's own client would read the proxies from the environment of the process.
#[derive(Debug)]
pub struct Connector(pub Client);

impl Connector {
    pub fn proxied(context: &Context) -> Result<Self> {
        let builder = Client::builder().no_proxy().connect_timeout(CONNECT_TIMEOUT);
        Self::new(http::proxies(context.env)?.into_iter().fold(builder, ClientBuilder::proxy), context)
    }

    /// For the services of the machine itself, which answer at once if they are there.
    pub fn direct(context: &Context) -> Result<Self> {
        let builder = Client::builder().no_proxy().connect_timeout(Duration::from_secs(1));
        Self::new(builder.timeout(Duration::from_secs(5)), context)
    }

    fn new(builder: ClientBuilder, context: &Context) -> Result<Self> {
        let mut certificates = http::certificates(context.env)?;
        certificates.extend(http::certificates_in(context.env, "AWS_CA_BUNDLE")?);
        // A redirect would take the session token along to another host.
        let builder = builder.redirect(redirect::Policy::none()).user_agent(USER_AGENT);
        let client = builder.tls_certs_merge(certificates).build();
        client.map(Self).map_err(|cause| Error::io(cannot::SET_UP, "HTTP", root_cause(&cause)))
    }
}

impl HttpConnector for Connector {
    fn connect(&self, _: &ClientOptions) -> object_store::Result<HttpClient> {
        Ok(HttpClient::new(self.0.clone()))
    }
}

/// The runtime is there until this is dropped.
pub struct Waiter(Option<Runtime>);

impl Waiter {
    pub fn new() -> Result<Self> {
        let runtime = Builder::new_current_thread().enable_all().build();
        Ok(Self(Some(runtime.map_err(|cause| Error::io(cannot::SET_UP, "HTTP", cause))?)))
    }

    /// Gives up when cancelled, or when `source` stays silent for too long after `sent` bytes.
    pub fn wait<T>(
        &self,
        context: &Context,
        source: &dyn Quotable,
        sent: u64,
        work: impl Future<Output = T>,
    ) -> Result<T> {
        let limit = job::timeout(context.env) + Duration::from_secs(sent / SLOWEST_BYTES_A_SECOND);
        let started = Instant::now();
        self.0.as_ref().ok_or_else(Error::cancelled)?.block_on(async {
            let mut work = std::pin::pin!(work);
            while !context.cancelled.load(Relaxed) {
                match tokio::time::timeout(Duration::from_millis(50), &mut work).await {
                    Ok(done) => return Ok(done),
                    Err(_) if started.elapsed() > limit => {
                        return Err(Error::offline(
                            source,
                            wording!("no answer for {seconds} s", seconds = limit.as_secs()).quote(),
                        ));
                    }
                    Err(_) => {}
                }
            }
            Err(Error::cancelled())
        })
    }
}

impl Drop for Waiter {
    /// A plain drop would wait for a name lookup that hangs.
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}
