//! A git remote's default branch. Its objects are kept in `library.git`.

use crate::Result;
use crate::api::Code;
use crate::config::network::with_network;
use crate::library::remotes::{Remote, histories};
use crate::write::Call;
use std::cell::RefCell;

pub struct Branch<'a> {
    call: &'a Call<'a>,
    url: String,
    seen: RefCell<Option<skillyard_fetch::Branch>>,
}

#[derive(PartialEq)]
pub enum Pushed {
    Done,
    /// Someone else pushed first. Fetch, and try again.
    Behind,
}

impl<'a> Branch<'a> {
    pub fn of(call: &'a Call<'a>, remote: &Remote) -> Self {
        Self::at(call, &remote.url)
    }

    pub fn at(call: &'a Call<'a>, url: &str) -> Self {
        Self { call, url: url.to_owned(), seen: RefCell::default() }
    }

    fn look_up(&self) -> Result<skillyard_fetch::Branch> {
        let library = self.call.library();
        let options = self.call.options;
        with_network(&library.config, options, |it| {
            skillyard_fetch::Branch::look_up(&self.url, library.repo.path(), it)
        })
    }

    /// It only spares a download, so failing to note it is no failure.
    fn keep(&self, commit: &str, is_whole: bool) {
        let _ = histories::keep(self.call.library(), &self.url, commit, is_whole);
    }

    /// The latest commit, now whole in the repository. None for an empty remote.
    pub fn fetch(&self) -> Result<Option<String>> {
        let library = self.call.library();
        let options = self.call.options;
        let branch = self.look_up()?;
        let refs = histories::refs_of(&self.url)?;
        let kept = library.repo.kept(&refs)?;
        // A sync that the user asks for may have to send an old version again, with what was purged from it here.
        let is_known = |tip: &String| {
            kept.contains(tip) || options.in_background && histories::is_last(library, &refs, tip)
        };
        if let Some(tip) = branch.tip.as_ref().filter(|tip| !is_known(tip)) {
            let known = (!kept.is_empty()).then(|| format!("{refs}/*"));
            let git_dir = library.repo.path();
            library.repo.fetch_into(|objects| {
                with_network(&library.config, options, |it| {
                    branch.fetch(known.as_deref(), git_dir, objects, it)
                })
            })?;
            if !options.dry_run {
                library.repo.save()?;
                self.keep(tip, true);
            }
        }
        let tip = branch.tip.clone();
        self.seen.replace(Some(branch));
        Ok(tip)
    }

    fn beside(&self, name: &str) -> Result<skillyard_fetch::Branch> {
        match &*self.seen.borrow() {
            Some(seen) => Ok(seen.beside(name)),
            None => Ok(self.look_up()?.beside(name)),
        }
    }

    /// Whether the remote has another branch of this name.
    pub fn has_other(&self, name: &str) -> Result<bool> {
        Ok(self.beside(name)?.tip.is_some())
    }

    /// Its latest commit, which nothing keeps beyond this call.
    pub fn fetch_other(&self, name: &str) -> Result<Option<String>> {
        let library = self.call.library();
        let other = self.beside(name)?;
        let refs = histories::refs_of(&self.url)?;
        let known = (!library.repo.kept(&refs)?.is_empty()).then(|| format!("{refs}/*"));
        library.repo.fetch_into(|objects| {
            with_network(&library.config, self.call.options, |it| {
                other.fetch(known.as_deref(), library.repo.path(), objects, it)
            })
        })?;
        Ok(other.tip)
    }

    /// Gives the page that opens a pull request for it, if that is known.
    pub fn push_other(&self, name: &str, commit: &str) -> Result<Option<String>> {
        let library = self.call.library();
        let other = self.beside(name)?;
        library.repo.save()?;
        with_network(&library.config, self.call.options, |it| other.push(commit, library.repo.path(), it))
    }

    /// `commit` must build on what [`Self::fetch`] gave.
    pub fn push(&self, commit: &str) -> Result<Pushed> {
        let library = self.call.library();
        let options = self.call.options;
        let branch = self.seen.take().map_or_else(|| self.look_up(), Ok)?;
        library.repo.save()?;
        if let Err(error) =
            with_network(&library.config, options, |it| branch.push(commit, library.repo.path(), it))
        {
            // Servers word a lost race in many ways, and an answer may be cut off. The branch itself tells.
            match self.look_up().map(|now| now.tip) {
                Ok(now) if now.as_deref() == Some(commit) => {}
                Ok(now) if now != branch.tip => return Ok(Pushed::Behind),
                _ if error.problem().code == Code::RemoteBusy => return Ok(Pushed::Behind),
                _ => return Err(error),
            }
        }
        self.keep(commit, false);
        Ok(Pushed::Done)
    }
}
