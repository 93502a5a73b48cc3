//! Writing skills: earlier states, drafts in the user's own folders, renames, and changes sent upstream.

mod drafts;
mod own_folder;
mod renaming;
mod upstream;
