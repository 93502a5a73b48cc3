//! How close a request is to each skill in meaning. Each version's vectors are made once, and kept in the index.

use super::{Field, MatchingMemory};
use crate::api::{Code, Phase};
use crate::config::memory::locked;
use crate::library::enabled::Contender;
use crate::storage::repo;
use crate::storage::state::ModelInUse;
use crate::write::Call;
use crate::{Config, Error, Result};
use skillyard_sentence::{FILES, Model, likeness};
use skillyard_skill::{Quotable, Skill};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Vectors are saved after this many skills, so that a cancel loses little.
const BATCH: usize = 32;

/// Any two very short texts are fairly alike, so a trigger must be this much closer than a description.
const TRIGGER_HANDICAP: f32 = 0.1;

const MAX_TRIGGERS: usize = 16;

/// That of name and description, then those of the triggers.
pub type Vectors = Vec<Vec<f32>>;

pub struct Meaning {
    model: Arc<Model>,
    skills: Arc<Vec<Vectors>>,
}

fn failed(cause: skillyard_sentence::Error) -> Error {
    let hint = phrase!("Choose the model again, or turn it off.");
    problem!(Code::ModelFailed, "The sentence model could not be run: {cause}.", hint, cause = cause).into()
}

fn summary_of(skill: &Skill) -> String {
    format!("{}: {}", skill.name.replace('-', " "), skill.description)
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
    let mut loaded = locked(&memory.model);
    if let Some(known) = loaded.as_ref().filter(|(known, _)| *known == id) {
        return Ok(known.clone());
    }
    let model = Model::load(folder).map_err(|cause| unusable(&cause))?;
    Ok(loaded.insert((id, Arc::new(model))).clone())
}

impl Meaning {
    /// None while no model is in use.
    pub fn of(call: &Call, field: &Field) -> Result<Option<Self>> {
        let library = call.library();
        let Some(ModelInUse { folder }) = library.state.get("")? else {
            locked(&library.config.memory.of::<MatchingMemory>().model).take();
            return Ok(None);
        };
        if locked(&library.config.memory.of::<MatchingMemory>().model).is_none() {
            call.options.report(Phase::Reading, 0, None);
        }
        let (id, model) = load_model(&library.config, &folder)?;
        let skills = field.vectors.get(id.clone(), || Self::vectors(call, &field.contenders, &id, &model))?;
        Ok(Some(Self { model, skills }))
    }

    fn vectors(call: &Call, contenders: &[Contender], id: &str, model: &Model) -> Result<Vec<Vectors>> {
        let library = call.library();
        let key = |contender: &Contender| format!("{id} {} {}", contender.tree, contender.name);
        let mut skills =
            contenders.iter().map(|it| library.index.vectors(&key(it))).collect::<Result<Vec<_>>>()?;
        let missing: Vec<_> = (0..skills.len()).filter(|&at| skills[at].is_empty()).collect();
        let options = call.options;
        let done = AtomicU64::new(0);
        for batch in missing.chunks(BATCH) {
            let made = library.repo.in_parallel(batch, |repo, &at| {
                options.stop_if_cancelled()?;
                options.report(
                    Phase::Reading,
                    done.fetch_add(1, Ordering::Relaxed),
                    Some(missing.len() as u64),
                );
                let skill = contenders[at].read(repo)?;
                let summary = summary_of(&skill);
                let texts = [&summary].into_iter().chain(skill.triggers.iter().take(MAX_TRIGGERS));
                texts.map(|text| model.embed(text).map_err(failed)).collect::<Result<Vectors>>()
            })?;
            for (&at, vectors) in batch.iter().zip(made) {
                library.index.keep_vectors(&key(&contenders[at]), &vectors)?;
                skills[at] = vectors;
            }
        }
        Ok(skills)
    }

    /// Without any triggers, and with one more skill at the end.
    pub fn as_listed_with(&self, skill: &Skill) -> Result<Self> {
        let mut skills: Vec<Vectors> =
            self.skills.iter().map(|all| all.iter().take(1).cloned().collect()).collect();
        skills.push(vec![self.model.embed(&summary_of(skill)).map_err(failed)?]);
        Ok(Self { model: self.model.clone(), skills: Arc::new(skills) })
    }

    pub fn likeness(&self, request: &str) -> Result<Vec<f32>> {
        if !request.contains(char::is_alphanumeric) {
            return Ok(Vec::new());
        }
        let asked = self.model.embed(request).map_err(failed)?;
        let closeness = |(at, vector): (usize, &Vec<f32>)| {
            likeness(&asked, vector) - if at > 0 { TRIGGER_HANDICAP } else { 0.0 }
        };
        Ok(self
            .skills
            .iter()
            .map(|vectors| vectors.iter().enumerate().map(closeness).fold(0.0, f32::max))
            .collect())
    }
}
