use super::Problem;
use std::path::PathBuf;

views! {
    pub struct SiteExported {
        /// The path of its `index.json`.
        pub index: PathBuf,
        pub skills: Vec<SiteSkill>,
        /// The names that an earlier export listed and this one does not.
        pub removed: Vec<String>,
        pub dry_run: bool,
        pub warnings: Vec<Problem>,
    }

    pub struct SiteSkill { pub name: String, pub version: String, pub digest: String, pub change: SiteChange }

    #[derive(Copy, Eq)]
    pub enum SiteChange { Added, Updated, Unchanged }
}
