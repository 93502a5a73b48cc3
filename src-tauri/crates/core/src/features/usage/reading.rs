//! Adds to the tally what is new in the agents' records.

use super::switch;
use super::versions::Versions;
use crate::Result;
use crate::agents::transcript::{Call, Sighting, Transcripts};
use crate::agents::{Agent, AgentEnvironment, Roster};
use crate::api::{Actor, AgentRecords, Code, Problem};
use crate::library::Library;
use crate::storage::tally::{Cursor, Manner, Tally, Use};
use rayon::prelude::*;
use skillyard_skill::Quotable;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

/// What one round reads is held in memory until it is stored.
const ROUND_BYTES: u64 = 48 << 20;

/// What one reading of a large record counts as.
const LARGE: u64 = 16 << 20;

#[derive(Default)]
pub struct Survey {
    pub read: Vec<AgentRecords>,
    pub problems: Vec<Problem>,
}

struct Job<'a> {
    agent: &'a Agent,
    transcripts: &'static Transcripts,
    record: PathBuf,
    stamp: String,
    size: u64,
    written: i64,
    cursor: Cursor,
}

/// Agents delete old records, so a tally that exists is kept up even if nobody looks at it.
pub fn keep_up(library: &Library) -> Result<()> {
    if switch::path(library).exists() {
        switch::with_tally(library, |tally, _| catch_up(library, tally))?;
    }
    Ok(())
}

fn environment(library: &Library, roster: &Roster) -> AgentEnvironment {
    let config = &library.config;
    let mut env = config.env.clone();
    // A window is not started from the user's shell.
    if config.actor != Actor::CommandLine {
        env.extend(roster.settings.env.clone());
    }
    AgentEnvironment { home: config.user_home.clone(), env, ..AgentEnvironment::default() }
}

pub fn catch_up(library: &Library, tally: &Tally) -> Result<Survey> {
    let roster = Roster::load(&library.config, &library.state)?;
    let environment = environment(library, &roster);
    let mut cursors = tally.cursors()?;
    let mut survey = Survey::default();
    let mut jobs = Vec::new();
    let mut strange = BTreeMap::<&str, Vec<PathBuf>>::new();
    for agent in &roster.agents {
        let Some(transcripts) = agent.profile.transcripts else { continue };
        let environment = environment.of(agent);
        let (records, closed) = transcripts.records(&environment);
        survey
            .problems
            .extend(closed.iter().filter_map(|error| Some(unreadable(error.path()?, error.io_error()?))));
        survey.read.push(AgentRecords {
            agent: agent.id.clone(),
            agent_name: agent.title.clone(),
            folders: (transcripts.folders)(&environment),
            records: records.len(),
        });
        for record in records {
            let cursor = cursors.remove(&record).unwrap_or_default();
            let Some(job) = Job::new(agent, transcripts, record, cursor) else { continue };
            if job.stamp != job.cursor.stamp {
                jobs.push(job);
            } else if job.cursor.is_strange {
                strange.entry(&agent.title).or_default().push(job.record);
            }
        }
    }
    cursors.retain(|record, _| !record.exists());
    if !jobs.is_empty() || !cursors.is_empty() {
        let transaction = tally.begin()?;
        let mut versions = Versions::new(library);
        while !jobs.is_empty() {
            let mut round = next_round(&mut jobs);
            let found: Vec<_> = round
                .par_iter_mut()
                .map(|job| (job.transcripts.read)(&job.record, &mut job.cursor))
                .collect();
            for (mut job, found) in round.into_iter().zip(found) {
                let sightings = match found {
                    Ok(sightings) => sightings,
                    Err(error) => {
                        let problem = error.problem();
                        let cause = problem.wording.value("cause").unwrap_or_else(|| problem.cause());
                        survey.problems.extend(job.record.exists().then(|| unreadable(&job.record, &cause)));
                        continue;
                    }
                };
                sightings.into_iter().try_for_each(|it| store(tally, &mut versions, &roster, &job, it))?;
                if !job.cursor.is_at_end {
                    jobs.push(job);
                    continue;
                }
                job.cursor.stamp = job.stamp;
                tally.keep_cursor(&job.record, &job.cursor)?;
                tally.reach_back_to(job.written)?;
                if job.cursor.is_strange {
                    strange.entry(&job.agent.title).or_default().push(job.record);
                }
            }
        }
        cursors.keys().try_for_each(|record| tally.forget_cursor(record))?;
        tally.take_out_repeats()?;
        transaction.commit()?;
    }
    survey.problems.extend(strange.into_iter().map(|(agent, records)| unknown_form(agent, &records)));
    Ok(survey)
}

impl<'a> Job<'a> {
    /// None if the agent has just deleted it.
    fn new(
        agent: &'a Agent,
        transcripts: &'static Transcripts,
        record: PathBuf,
        cursor: Cursor,
    ) -> Option<Self> {
        let look = |file: &Path| {
            let metadata = file.metadata().ok()?;
            Some((metadata.len(), metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?))
        };
        let (size, written) = look(&record)?;
        let is_database = record.extension().is_some_and(|it| it == "db");
        let log = is_database.then(|| look(&record.with_extension("db-wal"))).flatten();
        let stamp = format!("{size} {written:?} {log:?}");
        Some(Self { agent, transcripts, record, stamp, size, written: written.as_secs() as i64, cursor })
    }
}

fn next_round<'a>(jobs: &mut Vec<Job<'a>>) -> Vec<Job<'a>> {
    let mut round = Vec::new();
    let mut bytes = 0;
    while bytes < ROUND_BYTES
        && let Some(job) = jobs.pop()
    {
        bytes += job.size.min(LARGE);
        round.push(job);
    }
    round
}

fn store(
    tally: &Tally,
    versions: &mut Versions,
    roster: &Roster,
    job: &Job,
    sighting: Sighting,
) -> Result<()> {
    let agent = &job.agent.id;
    match sighting {
        Sighting::Edit { session, skill } => tally.note_edit(&session, &skill),
        Sighting::Call(call) if call.facts.manner == Manner::Read && !is_installed(roster, &call) => Ok(()),
        Sighting::Call(mut call) => {
            // It is met again in a copy of its session, or when its record has moved.
            if let Some(known) = tally.get(agent, &call.facts.id)? {
                (call.facts.version, call.facts.tree) = (known.version, known.tree);
            }
            let facts = Use { agent: agent.clone(), record: job.record.clone(), ..call.facts.clone() };
            tally.put(&versions.identified(facts, &call)?)
        }
        Sighting::Sequel(sequel) => {
            let Some(mut known) = tally.get(agent, &sequel.facts.id)? else { return Ok(()) };
            known.failed |= sequel.facts.failed;
            if known.turn.is_empty() {
                known.turn = sequel.facts.turn.clone();
            }
            tally.put(&versions.identified(known, &sequel)?)
        }
    }
}

/// A `SKILL.md` that is read anywhere but in an agent's folder is being worked on.
fn is_installed(roster: &Roster, call: &Call) -> bool {
    let Some(folder) = &call.folder else { return false };
    pattern!(r"[/\\]\.[\w-]+[/\\](?:(?:opencode|plugins[/\\].+|extensions[/\\].+)[/\\])?skills?[/\\]")
        .is_match(&folder.to_string_lossy())
        || roster.agents.iter().flat_map(|agent| &agent.folder).any(|global| folder.starts_with(global))
}

fn unreadable(path: &Path, cause: &dyn Quotable) -> Problem {
    let message = phrase!("{path} cannot be read, so uses in it are not counted. {cause}");
    let hint = phrase!("Skillyard tries again the next time that it counts uses.");
    problem!(Code::Unreadable, message, hint, path = path.display(), cause = cause).warning().at(path)
}

fn unknown_form(agent: &str, records: &[PathBuf]) -> Problem {
    let message = phrase!(
        "Records of {agent} are in a form that Skillyard does not know, so uses may be missing: {count}, such as {path}."
    );
    let hint = phrase!("If {agent} was updated lately, update Skillyard too.");
    let path = &records[0];
    let problem = problem!(
        Code::UnknownRecords,
        message,
        hint,
        agent = agent,
        count = records.len(),
        path = path.display()
    );
    problem.warning().at(path)
}
