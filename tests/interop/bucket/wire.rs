//! A way to the S3 server that counts requests, and can be cut.

use crate::servers::Listener;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    Never,
    /// Once this many more bytes have gone that way, nothing gets through.
    Upward(usize),
    Downward(usize),
    /// The server takes the catalogue, and nothing is heard of it again.
    AfterCatalogue,
}

struct State {
    cut: Mutex<Cut>,
    meanwhile: Mutex<Option<Box<dyn FnOnce() + Send>>>,
    requests: AtomicUsize,
}

pub struct Wire {
    state: Arc<State>,
    listener: Listener,
}

impl State {
    /// How many of these bytes get through.
    fn admit(&self, bytes: &[u8], is_upward: bool) -> usize {
        let has = |text: &str| bytes.windows(text.len()).any(|it| it == text.as_bytes());
        self.requests.fetch_add(usize::from(is_upward && has(" HTTP/1.1\r\n")), SeqCst);
        let is_catalogue = bytes.starts_with(b"PUT") && has("skillyard-team.json");
        let meanwhile = self.meanwhile.lock().unwrap().take_if(|_| is_catalogue);
        meanwhile.into_iter().for_each(|work| work());
        let mut cut = self.cut.lock().unwrap();
        match (&mut *cut, is_upward) {
            (Cut::Upward(left), true) | (Cut::Downward(left), false) => {
                let count = bytes.len().min(*left);
                *left -= count;
                return count;
            }
            (Cut::AfterCatalogue, true) if is_catalogue => {
                *cut = Cut::Downward(0);
            }
            _ => {}
        }
        bytes.len()
    }

    fn relay(&self, mut from: &TcpStream, mut to: &TcpStream, is_upward: bool) {
        let mut buffer = [0; 1 << 14];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            let admitted = self.admit(&buffer[..count], is_upward);
            if to.write_all(&buffer[..admitted]).is_err() || admitted < count {
                break;
            }
        }
        let _ = [from, to].map(|stream| stream.shutdown(Shutdown::Both));
    }
}

impl Wire {
    pub fn start() -> Self {
        let state = Arc::new(State {
            cut: Mutex::new(Cut::Never),
            meanwhile: Mutex::default(),
            requests: AtomicUsize::new(0),
        });
        let shared = state.clone();
        let listener = Listener::start(move |client| {
            let server = TcpStream::connect(super::ENDPOINT.trim_start_matches("http://")).unwrap();
            thread::scope(|scope| {
                scope.spawn(|| shared.relay(&client, &server, true));
                shared.relay(&server, &client, false);
            });
        });
        Self { state, listener }
    }

    pub fn address(&self, prefix: &str) -> String {
        format!("s3://team/{prefix}?endpoint=http://127.0.0.1:{}", self.listener.port)
    }

    pub fn cut(&self, cut: Cut) {
        *self.state.cut.lock().unwrap() = cut;
    }

    /// Holds the next write of the catalogue back until `work` is done.
    pub fn before_catalogue(&self, work: impl FnOnce() + Send + 'static) {
        *self.state.meanwhile.lock().unwrap() = Some(Box::new(work));
    }

    /// Since this was last asked.
    pub fn requests(&self) -> usize {
        self.state.requests.swap(0, SeqCst)
    }
}
