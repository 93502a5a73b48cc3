//! Turning matching by meaning on and off.

use super::meaning::load_model;
use crate::api::{self, Outcome, SentenceModel};
use crate::config::network::with_network;
use crate::config::paths::resolve;
use crate::storage::files::{self, Flush, create_parent};
use crate::storage::state::ModelInUse;
use crate::write::Call;
use crate::{Config, Result};
use std::path::{Path, PathBuf};

const MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

const DOWNLOAD_BYTES: u64 = 480_000_000;

fn download_folder(config: &Config) -> PathBuf {
    config.home.join("models").join(MODEL.replace('/', "--"))
}

pub fn get(call: &Call, _: api::GetModel) -> Result<SentenceModel> {
    let library = call.library();
    Ok(SentenceModel {
        name: MODEL.to_owned(),
        download_bytes: DOWNLOAD_BYTES,
        downloaded: download_folder(&library.config).is_dir(),
        folder: library.state.get::<ModelInUse>("")?.map(|model| model.folder),
    })
}

/// The folder appears only once the model in it has loaded.
fn download(call: &Call, folder: &Path) -> Result<()> {
    let library = call.library();
    let staging = tempfile::tempdir_in(library.config.scratch())?;
    with_network(&library.config, call.options, |context| {
        skillyard_fetch::download_model(MODEL, &skillyard_sentence::FILES, staging.path(), context)
    })?;
    load_model(&library.config, staging.path())?;
    create_parent(folder)?;
    Flush::all_of(staging.path())?;
    Ok(files::put_in_place(staging.path(), folder)?)
}

pub fn start(call: &Call, request: api::UseModel) -> Result<Outcome> {
    let library = call.library();
    let folder = match request.folder {
        Some(folder) => resolve(&library.config.absolute(&folder)),
        None => download_folder(&library.config),
    };
    if folder != download_folder(&library.config) || folder.is_dir() {
        load_model(&library.config, &folder)?;
    } else if !call.options.dry_run {
        download(call, &folder)?;
    }
    let mut transaction = call.begin()?;
    transaction.put(&ModelInUse { folder })?;
    transaction.commit(wording!("Turned on matching by meaning"))
}

pub fn stop(call: &Call, request: api::StopModel) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let in_use = library.state.get::<ModelInUse>("")?;
    let folder = download_folder(&library.config);
    let is_deleting = request.delete && folder.is_dir();
    match in_use.filter(|model| is_deleting && model.folder == folder) {
        // An undo could not bring the files back, so none is offered.
        Some(model) => library.state.delete_unlogged(&model)?,
        None => transaction.delete::<ModelInUse>("")?,
    }
    if !is_deleting {
        return transaction.commit(wording!("Turned off matching by meaning"));
    }
    // The files go last, so that no failure leaves a model in use without them.
    let outcome = transaction.commit(wording!("Deleted the sentence model"))?;
    if !call.options.dry_run {
        let staging = tempfile::tempdir_in(library.config.scratch())?;
        files::rename(folder, staging.path().join("model"))?;
    }
    Ok(Outcome { changed: true, ..outcome })
}
