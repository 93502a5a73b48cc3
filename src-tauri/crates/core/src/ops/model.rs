//! Turning matching by meaning on and off.

use crate::api::{self, Outcome, SentenceModel};
use crate::files::{create_parent, resolve};
use crate::matching::load_model;
use crate::scan::with_network;
use crate::state::ModelInUse;
use crate::{Call, Config, Result};
use std::path::{Path, PathBuf};

const MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const DOWNLOAD_BYTES: u64 = 480_000_000;

fn download_folder(config: &Config) -> PathBuf {
    config.home.join("models").join(MODEL.replace('/', "--"))
}

pub fn get(call: &Call, _: api::GetModel) -> Result<SentenceModel> {
    Ok(SentenceModel {
        name: MODEL.to_owned(),
        download_bytes: DOWNLOAD_BYTES,
        downloaded: download_folder(&call.config).is_dir(),
        folder: call.state.get::<ModelInUse>("")?.map(|model| model.folder),
    })
}

/// The folder appears only once the model in it has loaded.
fn download(call: &Call, folder: &Path) -> Result<()> {
    let staging = tempfile::tempdir_in(call.config.scratch())?;
    with_network(&call.config, call.options, |context| {
        skillyard_fetch::download_model(MODEL, &skillyard_sentence::FILES, staging.path(), context)
    })?;
    load_model(&call.config, staging.path())?;
    create_parent(folder)?;
    crate::files::Flush::all_of(staging.path())?;
    Ok(crate::files::put_in_place(staging.path(), folder)?)
}

pub fn start(call: &Call, request: api::UseModel) -> Result<Outcome> {
    let folder = match request.folder {
        Some(folder) => resolve(&call.config.absolute(&folder)),
        None => download_folder(&call.config),
    };
    if folder != download_folder(&call.config) || folder.is_dir() {
        load_model(&call.config, &folder)?;
    } else if !call.options.dry_run {
        download(call, &folder)?;
    }
    let mut transaction = call.begin()?;
    transaction.put(&ModelInUse { folder })?;
    transaction.commit(wording!("Turned on matching by meaning"))
}

pub fn stop(call: &Call, request: api::StopModel) -> Result<Outcome> {
    let mut transaction = call.begin()?;
    let (in_use, folder) = (transaction.state.get::<ModelInUse>("")?, download_folder(&call.config));
    let is_deleting = request.delete && folder.is_dir();
    match in_use.filter(|model| is_deleting && model.folder == folder) {
        // An undo could not bring the files back, so none is offered.
        Some(model) => transaction.state.delete_unlogged(&model)?,
        None => transaction.delete::<ModelInUse>("")?,
    }
    if !is_deleting {
        return transaction.commit(wording!("Turned off matching by meaning"));
    }
    // The files go last, so that no failure leaves a model in use without them.
    let outcome = transaction.commit(wording!("Deleted the sentence model"))?;
    if !call.options.dry_run {
        let staging = tempfile::tempdir_in(call.config.scratch())?;
        crate::files::rename(folder, staging.path().join("model"))?;
    }
    Ok(Outcome { changed: true, ..outcome })
}
