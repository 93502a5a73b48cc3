//! How close a request is to each skill in meaning. Each version's vectors are made once, and kept in the index.

use super::model::{english_beside, load_model};
use super::{Field, MatchingMemory, SHORTLIST, Shown};
use crate::api::{Code, Phase};
use crate::config::memory::locked;
use crate::library::enabled::Contender;
use crate::storage::state::ModelInUse;
use crate::write::Call;
use crate::{Error, Result};
use skillyard_sentence::{Model, likeness};
use skillyard_skill::{Match, Profile, Skill};
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Vectors are saved after this many skills, so that a cancel loses little.
const BATCH: usize = 32;

/// Any two very short texts are fairly alike, so a trigger must be this much closer than a description.
const TRIGGER_HANDICAP: f32 = 0.1;

const MAX_TRIGGERS: usize = 16;

/// What the English model keeps for a skill in another language.
const UNREADABLE: [f32; 1] = [0.0];

pub type Vectors = Vec<Vec<f32>>;

/// The skills that one model is asked about, for one request.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    InEnglish,
    NotInEnglish,
    All,
}

pub struct Meaning<'a> {
    call: &'a Call<'a>,
    folder: PathBuf,
    english: Option<Reader>,
    /// Of a skill that is in no field, by model and description.
    unkept: RefCell<HashMap<(String, String), Vectors>>,
}

#[derive(Clone)]
struct Reader {
    id: String,
    model: Arc<Model>,
    only_english: bool,
}

fn failed(cause: skillyard_sentence::Error) -> Error {
    let hint = phrase!("Choose the model again, or turn it off.");
    problem!(Code::ModelFailed, "The sentence model could not be run: {cause}.", hint, cause = cause).into()
}

fn summary_of(skill: &Skill) -> String {
    format!("{}: {}", skill.name.replace('-', " "), skill.description)
}

fn closest(asked: &[f32], vectors: &[Vec<f32>]) -> f32 {
    vectors.iter().map(|vector| likeness(asked, vector)).fold(0.0, f32::max)
}

impl Reader {
    fn can_read(&self, text: &str) -> Result<bool> {
        Ok(!self.only_english || self.model.takes_for_english(text).map_err(failed)?)
    }

    fn embed<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Result<Vectors> {
        texts.into_iter().map(|text| self.model.embed(text).map_err(failed)).collect()
    }

    /// That of name and description, then those of the triggers.
    fn of_summary(&self, skill: &Skill) -> Result<Vectors> {
        if !self.can_read(&skill.description)? {
            return Ok(vec![UNREADABLE.into()]);
        }
        let triggers = skill.triggers.iter().take(MAX_TRIGGERS).map(String::as_str);
        self.embed([summary_of(skill).as_str()].into_iter().chain(triggers))
    }

    /// That of name and description, then those of the description's phrases.
    fn of_phrases(&self, skill: &Skill) -> Result<Vectors> {
        self.embed(
            [summary_of(skill).as_str()].into_iter().chain(skillyard_skill::phrases(&skill.description)),
        )
    }
}

impl<'a> Meaning<'a> {
    /// None while no model is in use.
    pub fn of(call: &'a Call<'a>) -> Result<Option<Self>> {
        let config = &call.library().config;
        let Some(ModelInUse { folder }) = call.library().state.get("")? else {
            locked(&config.memory.of::<MatchingMemory>().models).clear();
            return Ok(None);
        };
        if locked(&config.memory.of::<MatchingMemory>().models).is_empty() {
            call.options.report(Phase::Reading, 0, None);
        }
        let english =
            english_beside(config, &folder).map(|folder| load_model(config, &folder)).transpose()?;
        let english = english.map(|(id, model)| Reader { id, model, only_english: true });
        Ok(Some(Self { call, folder, english, unkept: RefCell::default() }))
    }

    /// It is five times the size of the English one, so it is loaded only for a text that needs it.
    fn general(&self) -> Result<Reader> {
        let (id, model) = load_model(&self.call.library().config, &self.folder)?;
        Ok(Reader { id, model, only_english: false })
    }

    /// `profiles` are the field's, and then that of `extra`.
    pub fn rank(
        &self,
        request: &str,
        field: &Field,
        profiles: &[&Profile],
        extra: Option<&Skill>,
    ) -> Result<Vec<Match>> {
        let mut whole = vec![0.0; profiles.len()];
        let mut by_phrase = whole.clone();
        let nearest = skillyard_skill::nearest_by_words(request, profiles, SHORTLIST);
        let shares: &[Share] = match &self.english {
            _ if !request.contains(char::is_alphanumeric) => &[],
            Some(english) if english.can_read(request)? => &[Share::InEnglish, Share::NotInEnglish],
            _ => &[Share::All],
        };
        let mut unread: Vec<_> = (0..field.contenders.len()).collect();
        let mut extra = extra;
        for &share in shares {
            let reader = match &self.english {
                Some(english) if share == Share::InEnglish => english.clone(),
                _ if unread.is_empty() && extra.is_none() => break,
                _ => self.general()?,
            };
            let asked = reader.model.embed(request).map_err(failed)?;
            let places = std::mem::take(&mut unread);
            let versions = |places: &[usize]| Vec::from_iter(places.iter().map(|&at| &field.contenders[at]));
            let summaries = field.vectors[share as usize]
                .get(reader.id.clone(), || self.kept(&reader, "", &versions(&places), Reader::of_summary))?;
            let mut close = Vec::new();
            for (&at, vectors) in places.iter().zip(summaries.iter()) {
                if vectors[0] == UNREADABLE {
                    unread.push(at);
                    continue;
                }
                let triggers = if field.shown == Shown::Whole { &vectors[1..] } else { &[] };
                whole[at] = likeness(&asked, &vectors[0]).max(closest(&asked, triggers) - TRIGGER_HANDICAP);
                close.extend(nearest.contains(&at).then_some(at));
            }
            for (&at, vectors) in
                close.iter().zip(self.kept(&reader, " phrases", &versions(&close), Reader::of_phrases)?)
            {
                by_phrase[at] = closest(&asked, &vectors);
            }
            if let Some(skill) = extra
                && reader.can_read(&skill.description)?
            {
                let last = profiles.len() - 1;
                let vectors = self.of_extra(&reader, skill)?;
                whole[last] = likeness(&asked, &vectors[0]);
                if nearest.contains(&last) {
                    by_phrase[last] = closest(&asked, &vectors);
                }
                extra = None;
            }
        }
        Ok(skillyard_skill::rank_by_phrases(request, profiles, &whole, &by_phrase))
    }

    fn of_extra(&self, reader: &Reader, skill: &Skill) -> Result<Vectors> {
        let key = (reader.id.clone(), summary_of(skill));
        let mut unkept = self.unkept.borrow_mut();
        if !unkept.contains_key(&key) {
            unkept.insert(key.clone(), reader.of_phrases(skill)?);
        }
        Ok(unkept[&key].clone())
    }

    fn kept(
        &self,
        reader: &Reader,
        kind: &str,
        versions: &[&Contender],
        make: fn(&Reader, &Skill) -> Result<Vectors>,
    ) -> Result<Vec<Vectors>> {
        let library = self.call.library();
        let key = |version: &Contender| format!("{} {} {}{kind}", reader.id, version.tree, version.name);
        let mut skills =
            versions.iter().map(|it| library.index.vectors(&key(it))).collect::<Result<Vec<_>>>()?;
        let missing: Vec<_> = (0..skills.len()).filter(|&at| skills[at].is_empty()).collect();
        let options = self.call.options;
        let done = AtomicU64::new(0);
        for batch in missing.chunks(BATCH) {
            let made = library.repo.in_parallel(batch, |repo, &at| {
                options.stop_if_cancelled()?;
                options.report(
                    Phase::Reading,
                    done.fetch_add(1, Ordering::Relaxed),
                    Some(missing.len() as u64),
                );
                make(reader, &versions[at].read(repo)?)
            })?;
            for (&at, vectors) in batch.iter().zip(made) {
                library.index.keep_vectors(&key(versions[at]), &vectors)?;
                skills[at] = vectors;
            }
        }
        Ok(skills)
    }
}
