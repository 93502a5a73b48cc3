//! Counts the categories, problems and review findings of the skills in a folder.
//!
//! `cargo run --release -p skillyard-skill --example survey -- FOLDER [--list]`
//!
//! `--list` also prints each skill and finding as a line of JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::json;
use skillyard_skill::{SKILL_FILE, check, infer_category, read, review};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Survey {
    list: bool,
    bytes: usize,
    /// Skills, by heading and label.
    counts: BTreeMap<&'static str, BTreeMap<&'static str, usize>>,
    times: BTreeMap<&'static str, Duration>,
}

fn main() -> Result<()> {
    let folder = env::args().nth(1).ok_or("usage: survey FOLDER [--list]")?;
    let mut survey = Survey { list: env::args().any(|arg| arg == "--list"), ..Survey::default() };
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if let Some(folder) = entry.path().parent().filter(|_| entry.file_name() == SKILL_FILE) {
            survey.add(folder)?;
        }
    }
    for (heading, counts) in &survey.counts {
        println!("\n{heading}");
        counts.iter().for_each(|(label, count)| println!("{count:>7}  {label}"));
    }
    println!("\nTime, for {:.1} MB", survey.bytes as f64 / 1e6);
    survey.times.iter().for_each(|(step, time)| println!("{:>7}  ms to {step}", time.as_millis()));
    Ok(())
}

impl Survey {
    fn add(&mut self, folder: &Path) -> Result<()> {
        let fallback = folder.file_name().unwrap_or_default().to_string_lossy();
        let bytes = fs::read(folder.join(SKILL_FILE))?;
        let skill = match self.time("read", || read(&bytes, &fallback)) {
            Ok(reading) => reading.skill,
            Err(problem) => {
                self.count("Refused", [problem.code]);
                return Ok(());
            }
        };
        let files = files_of(folder)?;
        let files: Vec<_> = files.iter().map(|(path, bytes)| (path.as_str(), &bytes[..], false)).collect();
        let paths: Vec<_> = files.iter().map(|file| file.0).collect();
        self.bytes += files.iter().map(|file| file.1.len()).sum::<usize>();

        let category = self.time("infer categories", || infer_category(&skill.name, &skill.description));
        let problems = self.time("check", || check(&bytes, &skill.name, &paths));
        let findings = self.time("review", || review(&files)).findings;
        self.count("Skills", ["read"]);
        self.count("Inferred categories", [category]);
        self.count("Skills with a problem", problems.iter().map(|problem| problem.code));
        self.count("Skills flagged by review", findings.iter().map(|finding| finding.rule));
        if self.list {
            let name = skill.declared_name;
            let description = skill.description;
            println!(
                "{}",
                json!({"folder": folder, "name": name, "description": description, "category": category})
            );
            for found in findings {
                let path = folder.join(found.path);
                println!(
                    "{}",
                    json!({"rule": found.rule, "path": path, "line": found.line, "excerpt": found.excerpt})
                );
            }
        }
        Ok(())
    }

    fn count(&mut self, heading: &'static str, labels: impl IntoIterator<Item = &'static str>) {
        for label in BTreeSet::from_iter(labels) {
            *self.counts.entry(heading).or_default().entry(label).or_default() += 1;
        }
    }

    fn time<T>(&mut self, step: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        *self.times.entry(step).or_default() += start.elapsed();
        result
    }
}

fn files_of(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            files.push((path, fs::read(entry.path())?));
        }
    }
    Ok(files)
}
