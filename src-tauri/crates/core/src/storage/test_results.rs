//! `tests/NAME/NUMBER`: the results of one test. They cost the user money, so released ones must keep opening.

use super::files;
use super::state::too_new;
use crate::api::{Code, Problem, RunTranscript, TestCase, TestRun};
use crate::{Config, Result};
use serde::{Deserialize, Serialize};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

const FORMAT: u32 = 1;
const HEADING: &str = "test.json";
const RUNS: &str = "runs.jsonl";
const TRANSCRIPTS: &str = "transcripts";

#[derive(Clone, Serialize, Deserialize)]
pub struct Heading {
    pub time: i64,
    pub agent: String,
    pub agent_name: String,
    pub alone: bool,
    pub planned: usize,
    pub arms: Vec<StoredArm>,
    pub cases: Vec<TestCase>,
    /// Of all the cases that the skill had, and their files.
    pub cases_id: String,
    pub notes: Vec<Problem>,
    pub stopped: Option<Problem>,
    pub proposal: Option<Proposal>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredArm {
    pub version: String,
    /// The id of its files without the cases. None for no skill.
    pub subject: Option<String>,
}

/// Two texts of `SKILL.md`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Proposal {
    pub before: String,
    pub after: String,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    heading: T,
}

pub struct StoredTest {
    pub id: u32,
    folder: PathBuf,
}

fn folder_of(config: &Config, name: &str) -> PathBuf {
    config.home.join("tests").join(name)
}

impl StoredTest {
    pub fn all_of(config: &Config, name: &str) -> Vec<Self> {
        let stored = |folder: PathBuf| Some(Self { id: folder.file_name()?.to_str()?.parse().ok()?, folder });
        files::children(&folder_of(config, name)).into_iter().filter_map(stored).collect()
    }

    /// With the first free number from `id` on, also if another test starts at the same moment.
    pub fn create(config: &Config, name: &str, mut id: u32, heading: &Heading) -> Result<Self> {
        fs_err::create_dir_all(folder_of(config, name))?;
        loop {
            let folder = folder_of(config, name).join(id.to_string());
            match fs_err::create_dir(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => id += 1,
                made => {
                    made?;
                    fs_err::create_dir(folder.join(TRANSCRIPTS))?;
                    let test = Self { id, folder };
                    return test.put_heading(heading).map(|()| test);
                }
            }
        }
    }

    /// False if its start was cut short.
    pub fn has_begun(&self) -> bool {
        self.folder.join(HEADING).exists()
    }

    pub fn put_heading(&self, heading: &Heading) -> Result<()> {
        files::rewrite_file(
            &self.folder.join(HEADING),
            &serde_json::to_vec(&Versioned { format: FORMAT, heading })?,
        )
    }

    pub fn heading(&self) -> Result<Heading> {
        let path = self.folder.join(HEADING);
        let bytes = fs_err::read(&path)?;
        if serde_json::from_slice::<Versioned<()>>(&bytes).is_ok_and(|it| it.format > FORMAT) {
            return Err(too_new(&path));
        }
        let read = serde_json::from_slice::<Versioned<Heading>>(&bytes).map_err(|cause| {
            let hint = phrase!("Delete that test, and run it again.");
            problem!(
                Code::Damaged,
                "{path} cannot be read: {cause}.",
                hint,
                path = path.display(),
                cause = cause
            )
            .at(&path)
        })?;
        Ok(read.heading)
    }

    pub fn add_run(&self, run: &TestRun, transcript: &RunTranscript) -> Result<()> {
        files::rewrite_file(&self.transcript_file(run.number), &serde_json::to_vec(transcript)?)?;
        let mut runs = fs_err::File::options().create(true).append(true).open(self.folder.join(RUNS))?;
        runs.write_all(format!("{}\n", serde_json::to_string(run)?).as_bytes())?;
        Ok(runs.sync_data()?)
    }

    /// A line that was cut short is passed over.
    pub fn runs(&self) -> Result<Vec<TestRun>> {
        let file = self.folder.join(RUNS);
        let bytes = if file.exists() { fs_err::read(file)? } else { Vec::new() };
        let mut runs: Vec<TestRun> =
            bytes.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect();
        runs.sort_by_key(|run| run.number);
        Ok(runs)
    }

    fn transcript_file(&self, run: usize) -> PathBuf {
        self.folder.join(TRANSCRIPTS).join(format!("{run}.json"))
    }

    pub fn transcript(&self, run: usize) -> Option<RunTranscript> {
        serde_json::from_slice(&fs_err::read(self.transcript_file(run)).ok()?).ok()
    }

    /// They may quote any file of the skill, and so may a proposal.
    pub fn erase_transcripts(&self) -> Result<()> {
        if let Ok(heading @ Heading { proposal: Some(_), .. }) = self.heading() {
            self.put_heading(&Heading { proposal: None, ..heading })?;
        }
        Ok(files::children(&self.folder.join(TRANSCRIPTS)).iter().try_for_each(files::remove_file)?)
    }

    pub fn delete(self) -> Result<()> {
        Ok(files::remove_folder(&self.folder)?)
    }
}
