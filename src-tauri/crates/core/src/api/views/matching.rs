use super::Wording;
use std::path::PathBuf;

views! {
    /// An estimate of what a model would pick.
    pub struct Matches {
        /// Best first.
        pub matches: Vec<Match>,
        /// A sentence model compared meanings too.
        pub semantic: bool,
    }

    pub struct Match {
        pub name: String,
        pub description: String,
        pub enabled: bool,
        /// 1 for a trigger, and else between 0 and 1.
        pub score: f64,
        pub reason: String,
        pub wording: Wording,
    }

    pub struct SentenceModel {
        /// The model that `use_model` downloads.
        pub name: String,
        pub download_bytes: u64,
        pub downloaded: bool,
        /// The folder of the model in use. None while matching goes by words alone.
        pub folder: Option<PathBuf>,
    }

    /// How two versions of a skill do on its saved requests, among the enabled skills.
    pub struct RequestResults {
        /// None if there is nothing earlier.
        pub from: Option<String>,
        pub to: String,
        pub requests: Vec<RequestResult>,
    }

    pub struct RequestResult {
        pub text: String,
        pub should_match: bool,
        pub from: Option<Verdict>,
        pub to: Verdict,
    }

    pub struct Verdict {
        /// It matches if it should, and does not if it should not.
        pub passed: bool,
        /// Its place among the matches, from 1.
        pub rank: Option<usize>,
        /// The best match, if that is another skill.
        pub beaten_by: Option<String>,
    }
}
