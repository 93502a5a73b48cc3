use super::{Outcome, Problem};

views! {
    pub struct Remotes {
        pub remotes: Vec<Remote>,
        /// Some process is syncing now.
        pub syncing: bool,
    }

    pub struct Remote {
        pub name: String,
        pub url: String,
        /// A team's, which gets only what is shared to it. Otherwise the user's own, which gets everything.
        pub team: bool,
        /// The open window syncs it by itself.
        pub background: bool,
        /// A sync was undone, so the window leaves it alone until the user syncs.
        pub paused: bool,
        /// Changes here may wait to be sent.
        pub unsent: bool,
        /// Of the last sync that worked, in seconds since 1970.
        pub synced_at: Option<i64>,
        /// Why the last sync failed.
        pub problem: Option<Problem>,
        /// From the last sync by hand, or a later one in the background.
        pub warnings: Vec<Problem>,
    }

    pub struct Synced { pub remotes: Vec<RemoteSynced> }

    pub struct RemoteSynced {
        pub name: String,
        /// The names of the skills that changed here.
        pub received: Vec<String>,
        /// The names of the skills that changed there.
        pub sent: Vec<String>,
        /// What was done to the Library, as one operation.
        pub outcome: Option<Outcome>,
        pub problem: Option<Problem>,
    }
}
