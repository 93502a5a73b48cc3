//! Claude plugin manifests: which folders belong to which plugin, and plugins kept in other repositories.

use skillyard_skill::{Quotable, Quote};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::error::Result;
use crate::git::Written;
use crate::job::Job;
use crate::lfs::LargeFile;
use crate::output::{Notes, inside, is_plain_name, join, resolve};
use crate::source::{self, Repository};
use crate::{Fetched, Location, git, http};

/// Where plugins from other repositories are put. Skills are recorded by path, so this cannot change.
const REMOTE_FOLDER: &str = "remote-plugins";
const SEARCH_DEPTH: usize = 3;
const MAX_MANIFEST_BYTES: u64 = 16 << 20;

/// A plugin whose `source` is an object.
struct RemotePlugin {
    name: String,
    source: Value,
}

struct Manifests<'a> {
    root: &'a Path,
    groups: BTreeMap<String, String>,
    remote: Vec<RemotePlugin>,
    notes: Notes,
    large_files: Vec<LargeFile>,
}

pub fn group(fetched: &mut Fetched, job: &Job) -> Result<()> {
    let root = fetched.root.clone();
    let (groups, remote, notes, large_files) = Default::default();
    let mut manifests = Manifests { root: &root, groups, remote, notes, large_files };
    manifests.search("", SEARCH_DEPTH);
    // A path inside the source asks for nothing that lies outside it.
    if fetched.subpath.is_none() {
        manifests.fetch_remote(fetched, job)?;
    }
    fetched.groups = manifests.groups.into_iter().collect();
    fetched.notes.extend(manifests.notes);
    fetched.large_files.extend(manifests.large_files);
    job.check_cancelled()
}

impl Manifests<'_> {
    /// Outer manifests are read first, and the first name given to a folder stays.
    fn search(&mut self, folder: &str, depth: usize) {
        // Few folders have one, and resolving a path costs a call for each of its parts.
        if self.root.join(folder).join(".claude-plugin").symlink_metadata().is_ok() {
            self.read_manifests(folder);
        }
        let Some(depth) = depth.checked_sub(1) else { return };
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| name != ".git" && name != "node_modules")
            .collect();
        names.sort();
        names.iter().for_each(|name| self.search(&join(folder, name), depth));
    }

    fn read_manifests(&mut self, folder: &str) {
        if let Some(marketplace) = self.read(folder, "marketplace.json") {
            for plugin in marketplace["plugins"].as_array().into_iter().flatten() {
                self.add_listed(folder, marketplace["metadata"]["pluginRoot"].as_str(), plugin);
            }
        }
        if let Some(plugin) = self.read(folder, "plugin.json")
            && let Some(name) = plugin["name"].as_str()
        {
            self.add(name, folder, &plugin["skills"], folder.is_empty());
        }
    }

    fn read(&mut self, folder: &str, name: &str) -> Option<Value> {
        let path = join(folder, &format!(".claude-plugin/{name}"));
        let file = self.root.join(resolve(self.root, &path)?);
        fs::metadata(&file).ok().filter(|found| found.is_file() && found.len() <= MAX_MANIFEST_BYTES)?;
        let parsed = fs::read(file).and_then(|bytes| Ok(http::json(&bytes)?));
        parsed
            .map_err(|cause| {
                self.notes
                    .push((path, wording!("the manifest could not be read: {cause}", cause = cause).quote()))
            })
            .ok()
    }

    fn add_listed(&mut self, marketplace: &str, plugin_root: Option<&str>, plugin: &Value) {
        let Some(name) = plugin["name"].as_str() else { return };
        let source = &plugin["source"];
        if source.is_object() || source.as_str().is_some_and(|url| url.contains("://")) {
            if marketplace.is_empty() {
                self.remote.push(RemotePlugin { name: name.to_owned(), source: source.clone() });
            }
            return;
        }
        let source = source.as_str().unwrap_or(".");
        // Some marketplaces repeat `pluginRoot` in each source.
        let mut starts = plugin_root.into_iter().chain([""]);
        match starts.find_map(|start| self.find(&join(marketplace, start), source)) {
            Some(folder) => self.add(name, &folder, &plugin["skills"], folder == marketplace),
            None => self.notes.push((
                source.to_owned(),
                wording!("the folder of plugin {name} is not in the source", name = name).quote(),
            )),
        }
    }

    fn find(&self, folder: &str, path: &str) -> Option<String> {
        resolve(self.root, Path::new(folder).join(inside(path)?))
    }

    /// A plugin that shares its folder with the whole source owns only the skills it lists, or `skills/`.
    fn add(&mut self, name: &str, folder: &str, listed: &Value, shares_folder: bool) {
        let listed = listed.as_array().map_or(std::slice::from_ref(listed), Vec::as_slice);
        let mut paths: Vec<&str> = listed.iter().filter_map(Value::as_str).collect();
        if !shares_folder || self.root.join(folder).join("SKILL.md").is_file() {
            paths.push(".");
        } else if paths.is_empty() {
            paths.push("skills");
        }
        for path in paths {
            if let Some(found) = self.find(folder, path.strip_suffix("/SKILL.md").unwrap_or(path)) {
                self.groups.entry(found).or_insert_with(|| name.to_owned());
            }
        }
    }

    fn fetch_remote(&mut self, fetched: &Fetched, job: &Job) -> Result<()> {
        // Each repository is fetched once, however many plugins it holds.
        let mut wanted: Vec<(Repository, Vec<(String, String)>)> = Vec::new();
        for plugin in std::mem::take(&mut self.remote) {
            let folder = join(REMOTE_FOLDER, &plugin.name);
            let (repository, path) = match plugin.repository(&fetched.location, job) {
                Ok(found) => found,
                Err(why) => {
                    self.notes.push((folder, why));
                    continue;
                }
            };
            let is_this_source = repository.readings.is_empty()
                && matches!(&fetched.location, Location::Git { url, .. } if url.eq_ignore_ascii_case(&repository.remote.url));
            if is_this_source && let Some(folder) = self.find("", &path) {
                self.add(&plugin.name, &folder, &Value::Null, folder.is_empty());
            } else if !self.has_room(fetched) || self.groups.contains_key(&folder) {
                let why = wording!(
                    "this plugin is kept in {address}; add that as a source",
                    address = repository.remote.url
                )
                .quote();
                self.notes.push((folder, why));
            } else {
                self.groups.insert(folder.clone(), plugin.name);
                match wanted.iter_mut().find(|(known, _)| *known == repository) {
                    Some((_, plugins)) => plugins.push((path, folder)),
                    None => wanted.push((repository, vec![(path, folder)])),
                }
            }
        }
        let root = self.root;
        let written =
            job.each(&wanted, |(repository, plugins)| Ok(write_plugins(repository, plugins, root, job)))?;
        for Written { notes, large_files } in written {
            self.notes.extend(notes);
            self.large_files.extend(large_files);
        }
        self.groups.retain(|folder, _| root.join(folder).exists());
        Ok(())
    }

    /// The user's own folder is never written to, and a skill at the root would swallow whatever is added.
    fn has_room(&self, fetched: &Fetched) -> bool {
        let mut names =
            fs::read_dir(self.root).into_iter().flatten().flatten().map(|entry| entry.file_name());
        fetched.temp.is_some()
            && !names
                .any(|name| name.eq_ignore_ascii_case("SKILL.md") || name.eq_ignore_ascii_case(REMOTE_FOLDER))
    }
}

impl RemotePlugin {
    /// Its repository and its folder there, or why it cannot be fetched.
    fn repository(&self, marketplace: &Location, job: &Job) -> Result<(Repository, String), Quote> {
        let field = |name: &str| self.source[name].as_str();
        if !is_plain_name(&self.name) {
            return Err(phrase!("the plugin's name cannot be a folder's").quote());
        }
        let kind = field("source").or(field("type")).unwrap_or("url");
        if !["github", "gitlab", "url", "git", "git-subdir"].contains(&kind) {
            return Err(wording!(
                "plugins from {kind} are not fetched; only those in git repositories are",
                kind = kind
            )
            .quote());
        }
        let address = field("repo").or(field("url")).or(self.source.as_str()).unwrap_or_default();
        let prefix = if kind == "gitlab" && !address.contains(':') { "gitlab:" } else { "" };
        let reference = field("sha").or(field("ref"));
        let (repository, path) =
            source::repository(&format!("{prefix}{address}"), reference, job.context.env)
                .zip(inside(field("path").unwrap_or_default()))
                .ok_or(phrase!("the plugin's source is not a repository and a folder inside it"))?;
        let is_marketplace_local = match marketplace {
            Location::Git { url, .. } => url.starts_with("file:"),
            other => matches!(other, Location::Local { .. }),
        };
        if repository.remote.url.starts_with("file:") && !is_marketplace_local {
            return Err(
                phrase!("a marketplace from the network may not name a repository on this machine").quote()
            );
        }
        Ok((repository, path))
    }
}

/// One plugin that is gone or private must not hide the rest, so failures become notes.
fn write_plugins(repository: &Repository, plugins: &[(String, String)], root: &Path, job: &Job) -> Written {
    let snapshot = git::Snapshot::download(repository, job);
    let Written { mut notes, mut large_files } = Written::default();
    for (path, folder) in plugins {
        let written = snapshot.as_ref().map_err(crate::Error::cause).and_then(|snapshot| {
            // Written aside and then moved, so that a failure leaves no half of a plugin.
            let work = job.temp_dir().map_err(|error| error.cause())?;
            let files = work.path().join("files");
            let inner = snapshot.write(path, &files, job).map_err(|error| error.cause())?;
            fs::create_dir_all(root.join(REMOTE_FOLDER))
                .and_then(|()| fs::rename(files, root.join(folder)))
                .map_err(|cause| {
                    wording!("the plugin could not be written: {cause}", cause = cause).quote()
                })?;
            Ok(inner)
        });
        match written {
            Ok(inner) => {
                notes.extend(inner.notes.into_iter().map(|(path, why)| (join(folder, &path), why)));
                let placed = |file: LargeFile| LargeFile { path: join(folder, &file.path), ..file };
                large_files.extend(inner.large_files.into_iter().map(placed));
            }
            Err(why) => notes.push((folder.clone(), why)),
        }
    }
    Written { notes, large_files }
}
