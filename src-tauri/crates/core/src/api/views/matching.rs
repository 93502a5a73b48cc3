use super::Wording;
use std::path::PathBuf;

views! {
    /// An estimate of what a model would pick.
    pub struct Matches {
        /// Best first.
        pub matches: Vec<Match>,
        /// A sentence model compared meanings too.
        pub semantic: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub asked: Option<Asked>,
    }

    /// What came of asking an agent's model to choose.
    pub struct Asked {
        pub agent_name: String,
        /// It is then the first match, with the model's reason. None if the reply named no candidate.
        pub choice: Option<String>,
        pub reply: String,
    }

    /// What an agent's model says of two skills' instructions.
    pub struct Contradictions {
        pub agent_name: String,
        pub reason: String,
        /// Only those whose words are really in the two skills.
        pub points: Vec<Contradiction>,
        /// None if the reply said neither, or quoted nothing that is there.
        pub contradict: Option<bool>,
    }

    pub struct Contradiction {
        pub first: String,
        pub second: String,
        pub why: String,
    }

    pub struct Match {
        pub name: String,
        pub description: String,
        pub enabled: bool,
        /// 1 for a trigger, and else between 0 and 1.
        pub score: f64,
        /// It is one of several at the top that are too close to tell apart.
        pub toss_up: bool,
        pub reason: String,
        pub wording: Wording,
    }

    pub struct SentenceModel {
        /// The two models that `use_model` downloads.
        pub name: String,
        pub english_name: String,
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
        /// It is kept outside the skill, and so is never shared.
        pub private: bool,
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
