//! A model's files, from Hugging Face or a mirror of it.

use crate::Code;
use std::path::Path;

use crate::error::Result;
use crate::job::Job;
use crate::{Context, http, source};

const HUB_URL: &str = "https://huggingface.co";

/// Downloads `files` of the model into the existing folder `to`. Progress has a total during the last one.
pub fn download_model(model: &str, files: &[&str], to: &Path, context: &Context) -> Result<()> {
    let job = Job::start(context)?;
    let hub = job.setting("HF_ENDPOINT").unwrap_or(HUB_URL).trim_end_matches('/');
    for file in files {
        let url = source::web_url(&format!("{hub}/{model}/resolve/main/{file}"))
            .map_err(|_| http::bad_setting("HF_ENDPOINT", phrase!("an http(s) URL")))?;
        http::save(&url, &to.join(file), Some(file) == files.last(), &job).map_err(|error| {
            let hint = phrase!(
                "Check your connection and HF_ENDPOINT, or give the folder of a model that you have."
            );
            if [Code::Offline, Code::NotFound, Code::Denied].contains(&error.code) {
                error.with_hint(hint)
            } else {
                error
            }
        })?;
    }
    Ok(())
}
