use super::{Outcome, Problem};
use std::path::PathBuf;

views! {
    /// It never holds a signed URL: those are in the file alone.
    pub struct HandoffCreated {
        pub path: PathBuf,
        /// Seconds since 1970.
        pub expires: i64,
        pub skills: Vec<HandedSkill>,
        pub dry_run: bool,
        pub warnings: Vec<Problem>,
    }

    pub struct HandedSkill {
        pub name: String,
        pub version: String,
        /// Neither built in nor shared to the bucket.
        pub private: bool,
        /// The bucket did not have it yet.
        pub uploaded: bool,
    }

    pub struct HandoffApplied {
        #[serde(flatten)]
        pub outcome: Outcome,
        pub skills: Vec<ReceivedSkill>,
    }

    pub struct ReceivedSkill { pub name: String, pub version: String, pub downloaded: bool }
}
