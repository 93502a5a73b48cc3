//! What the page may ask of the desktop: a file dialog, the browser, the file manager and the editor.

use crate::bridge::Bridge;
use crate::notices;
use serde::Deserialize;
use skillyard_core::api::{GetDraft, Problem};
use skillyard_core::{Error, Options};
use std::path::PathBuf;
use tauri::{State, Url, WebviewWindow};
use tauri_plugin_dialog::DialogExt;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    Folder,
    File,
    /// Where to save a zip.
    Zip,
    /// Where to save a JSON file.
    Json,
    /// Where to save a patch.
    Patch,
}

#[tauri::command]
pub async fn pick(window: WebviewWindow, kind: Pick, title: String, name: Option<String>) -> Option<PathBuf> {
    let dialog = window.dialog().file().set_parent(&window).set_title(title);
    let name = name.unwrap_or_default();
    let picked = tauri::async_runtime::spawn_blocking(move || match kind {
        Pick::Folder => dialog.blocking_pick_folder(),
        Pick::File => dialog.blocking_pick_file(),
        Pick::Zip => dialog.add_filter("Zip", &["zip", "skill"]).set_file_name(name).blocking_save_file(),
        Pick::Patch => dialog.set_file_name(name).blocking_save_file(),
        Pick::Json => dialog.add_filter("JSON", &["json"]).set_file_name(name).blocking_save_file(),
    });
    picked.await.ok()??.into_path().ok()
}

/// Links come from skills, and other schemes can start programs or open local files.
#[tauri::command]
pub async fn open_link(url: String) -> Result<(), Problem> {
    let link = Url::parse(&url).ok().filter(|link| matches!(link.scheme(), "http" | "https" | "mailto"));
    let link = link.ok_or_else(|| notices::link_refused(&url))?;
    tauri_plugin_opener::open_url(link, None::<&str>).map_err(|cause| notices::link_failed(&url, cause))
}

/// Selects it in the file manager, which runs nothing.
#[tauri::command]
pub async fn show_in_folder(path: PathBuf) -> Result<(), Problem> {
    let shown = match (tauri_plugin_opener::reveal_item_in_dir(&path), path.parent()) {
        // Small Linux desktops have no service that selects a file.
        (Err(_), Some(folder)) if cfg!(target_os = "linux") && path.exists() => {
            tauri_plugin_opener::open_path(if path.is_dir() { &path } else { folder }, None::<&str>)
        }
        (shown, _) => shown,
    };
    shown.map_err(|cause| notices::not_shown(&path, cause))
}

/// Only a draft's `SKILL.md`: the system would run some of a skill's other files rather than show them.
#[tauri::command]
pub async fn open_in_editor(bridge: State<'_, Bridge>, name: String) -> Result<(), Problem> {
    let service = bridge.service().map_err(Problem::clone)?;
    let draft = service.run(GetDraft { name }, Options::default()).await;
    let file = draft.map_err(Error::into_problem)?.path.join("SKILL.md");
    tauri_plugin_opener::open_path(&file, None::<&str>).map_err(|cause| notices::not_edited(&file, cause))
}
