//! `generate_image`. The run's own process calls Gemini, so that the agent needs no key.
//!
//! An order is a file in the run's folder, and so is its answer.

use crate::api::{Code, Secret};
use crate::deploy::connections::ConnectionStatus;
use crate::deploy::runs::live;
use crate::features::connections::{self, Image};
use crate::library::Library;
use crate::storage::files;
use crate::{Config, Error, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

const CONNECTION: &str = "gemini";
/// Each costs the user money, and an agent may loop.
const MOST_IN_A_RUN: usize = 20;
pub const LOOK_EVERY: Duration = Duration::from_millis(100);
pub const ORDER: &str = "order";
pub const ANSWER: &str = "answer";

#[derive(Serialize, Deserialize)]
pub struct ImageOrder {
    pub prompt: String,
    pub name: Option<String>,
    pub aspect_ratio: Option<String>,
}

pub fn is_connected(library: &Library) -> Result<bool> {
    Ok(ConnectionStatus::of(library, CONNECTION)?.state().1.is_some())
}

pub fn key(library: &Library) -> Result<Secret> {
    connections::token(library, CONNECTION)
}

/// Answers orders until it is dropped.
pub struct ImageDesk(#[expect(dead_code, reason = "dropping it ends the thread")] Sender<()>);

impl ImageDesk {
    pub fn open(config: Config, run: i64, key: Secret) -> Self {
        let (open, closed) = channel();
        std::thread::spawn(move || {
            let mut count = 0;
            while closed.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
                let files = files::children(&live::folder(&config, run));
                for file in files.iter().filter(|file| file.extension() == Some(ORDER.as_ref())) {
                    count += 1;
                    let answer = fulfil(&config, &key, file, count).map_err(Error::into_problem);
                    // If it fails, the run's folder is gone and nobody waits.
                    let _ = serde_json::to_vec(&answer)
                        .map(|it| files::rewrite_file(&file.with_extension(ANSWER), &it));
                }
            }
        });
        Self(open)
    }
}

fn fulfil(config: &Config, key: &Secret, file: &Path, count: usize) -> Result<Image> {
    let bytes = fs_err::read(file)?;
    fs_err::remove_file(file)?;
    if count > MOST_IN_A_RUN {
        refuse!(Code::NoImage, "A run can ask for {count} images at most.", "", count = MOST_IN_A_RUN);
    }
    let order: ImageOrder = serde_json::from_slice(&bytes)?;
    connections::generate_image(config, key, &order.prompt, order.aspect_ratio.as_deref())
}
