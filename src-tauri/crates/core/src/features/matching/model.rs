//! Turning matching by meaning on and off.

use super::MatchingMemory;
use crate::api::{self, Code, Outcome, SentenceModel};
use crate::config::memory::locked;
use crate::config::network::with_network;
use crate::config::paths::resolve;
use crate::storage::files::{self, Flush, create_parent};
use crate::storage::repo;
use crate::storage::state::ModelInUse;
use crate::write::Call;
use crate::{Config, Error, Result};
use skillyard_sentence::{FILES, Model};
use skillyard_skill::Quotable;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const MULTILINGUAL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// For English it is both better and quicker.
const ENGLISH: &str = "sentence-transformers/all-MiniLM-L6-v2";

const DOWNLOAD_BYTES: u64 = 570_000_000;

fn folder_of(config: &Config, model: &str) -> PathBuf {
    config.home.join("models").join(model.replace('/', "--"))
}

/// A model that the user has chosen reads everything itself.
pub fn english_beside(config: &Config, in_use: &Path) -> Option<PathBuf> {
    Some(folder_of(config, ENGLISH)).filter(|it| in_use == folder_of(config, MULTILINGUAL) && it.is_dir())
}

/// The model in `folder`, with an id that changes when its files do.
pub fn load_model(config: &Config, folder: &Path) -> Result<(String, Arc<Model>)> {
    let unusable = |cause: &dyn Quotable| -> Error {
        let message = phrase!("{path} does not hold a usable sentence model: {cause}.");
        let hint = phrase!(
            "It needs {files} of a BERT model. Choose another folder, download the model, or turn it off."
        );
        problem!(
            Code::InvalidModel,
            message,
            hint,
            path = folder.display(),
            cause = cause,
            files = FILES.join(", ")
        )
        .at(folder)
        .into()
    };
    let stamp = |file| fs_err::metadata(folder.join(file)).and_then(|it| Ok((it.len(), it.modified()?)));
    let stamps =
        FILES.into_iter().map(stamp).collect::<Result<Vec<_>, _>>().map_err(|cause| unusable(&cause))?;
    let id = repo::hash(format!("{folder:?} {stamps:?}").as_bytes())?;
    let memory = config.memory.of::<MatchingMemory>();
    let mut loaded = locked(&memory.models);
    if let Some(known) = loaded.iter().find(|(known, _)| *known == id) {
        return Ok(known.clone());
    }
    let model = Arc::new(Model::load(folder).map_err(|cause| unusable(&cause))?);
    loaded.truncate(1);
    loaded.insert(0, (id.clone(), model.clone()));
    Ok((id, model))
}

pub fn get(call: &Call, _: api::GetModel) -> Result<SentenceModel> {
    let library = call.library();
    Ok(SentenceModel {
        name: MULTILINGUAL.to_owned(),
        english_name: ENGLISH.to_owned(),
        download_bytes: DOWNLOAD_BYTES,
        downloaded: folder_of(&library.config, MULTILINGUAL).is_dir(),
        folder: library.state.get::<ModelInUse>("")?.map(|model| model.folder),
    })
}

/// The folder appears only once the model in it has loaded.
fn download(call: &Call, model: &str) -> Result<()> {
    let library = call.library();
    let folder = &folder_of(&library.config, model);
    let staging = tempfile::tempdir_in(library.config.scratch())?;
    with_network(&library.config, call.options, |context| {
        skillyard_fetch::download_model(model, &FILES, staging.path(), context)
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
        None => folder_of(&library.config, MULTILINGUAL),
    };
    if folder != folder_of(&library.config, MULTILINGUAL) {
        load_model(&library.config, &folder)?;
    } else {
        for model in [MULTILINGUAL, ENGLISH] {
            if folder_of(&library.config, model).is_dir() {
                load_model(&library.config, &folder_of(&library.config, model))?;
            } else if !call.options.dry_run {
                download(call, model)?;
            }
        }
    }
    let mut transaction = call.begin()?;
    transaction.put(&ModelInUse { folder })?;
    transaction.commit(wording!("Turned on matching by meaning"))
}

pub fn stop(call: &Call, request: api::StopModel) -> Result<Outcome> {
    let library = call.library();
    let mut transaction = call.begin()?;
    let in_use = library.state.get::<ModelInUse>("")?;
    let folder = folder_of(&library.config, MULTILINGUAL);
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
        if let Some(english) = english_beside(&library.config, &folder) {
            files::rename(english, staging.path().join("english"))?;
        }
        files::rename(folder, staging.path().join("model"))?;
    }
    Ok(Outcome { changed: true, ..outcome })
}
