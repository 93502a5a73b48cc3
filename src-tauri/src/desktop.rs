//! The two things that the page may ask of the desktop: a file dialog, and the browser.

use serde::Deserialize;
use skillyard_core::api::Problem;
use std::path::PathBuf;
use tauri::{Url, WebviewWindow};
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
}

#[tauri::command]
pub async fn pick(window: WebviewWindow, kind: Pick, title: String, name: Option<String>) -> Option<PathBuf> {
    let dialog = window.dialog().file().set_parent(&window).set_title(title);
    let name = name.unwrap_or_default();
    let picked = tauri::async_runtime::spawn_blocking(move || match kind {
        Pick::Folder => dialog.blocking_pick_folder(),
        Pick::File => dialog.blocking_pick_file(),
        Pick::Zip => dialog.add_filter("Zip", &["zip", "skill"]).set_file_name(name).blocking_save_file(),
        Pick::Json => dialog.add_filter("JSON", &["json"]).set_file_name(name).blocking_save_file(),
    });
    picked.await.ok()??.into_path().ok()
}

/// Links come from skills, and other schemes can start programs or open local files.
#[tauri::command]
pub async fn open_link(url: String) -> Result<(), Problem> {
    let link = Url::parse(&url).ok().filter(|link| matches!(link.scheme(), "http" | "https" | "mailto"));
    let link = link.ok_or_else(|| {
        Problem::error("link_refused", format!("{url} was not opened."), "Only web and mail links open.")
    })?;
    tauri_plugin_opener::open_url(link, None::<&str>).map_err(|cause| {
        let message = format!("{url} could not be opened: {cause}");
        Problem::error("link_failed", message, "Copy the address into your browser.")
    })
}
