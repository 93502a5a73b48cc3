//! One window for each library, which hears of later launches and of the `skillyard://` links that they bring.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use tauri::plugin::TauriPlugin;
use tauri::{AppHandle, Emitter, Manager, RunEvent, State, Wry};

/// They wait here, since the page may not be listening yet.
pub struct Links(Mutex<Vec<String>>);

impl Links {
    pub fn of_this_launch() -> Self {
        Self(Mutex::new(links_in(std::env::args_os().filter_map(|word| word.into_string().ok())).collect()))
    }
}

fn links_in(arguments: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    let is_link =
        |word: &String| word.split_once(':').is_some_and(|it| it.0.eq_ignore_ascii_case("skillyard"));
    arguments.into_iter().skip(1).filter(is_link)
}

pub fn one_instance(library: Option<&Path>) -> TauriPlugin<Wry> {
    let mut hasher = DefaultHasher::new();
    library.hash(&mut hasher);
    tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("dev.skillyard.desktop.library{:x}", hasher.finish()))
        .callback(|app, arguments, _| arrive(app, links_in(arguments)))
        .build()
}

/// macOS starts no second process, and hands links to the first.
pub fn on_event(_app: &AppHandle, _event: RunEvent) {
    #[cfg(target_os = "macos")]
    if let RunEvent::Opened { urls } = _event {
        arrive(_app, urls.into_iter().map(String::from));
    }
}

fn arrive(app: &AppHandle, links: impl Iterator<Item = String>) {
    app.state::<Links>().0.lock().unwrap_or_else(PoisonError::into_inner).extend(links);
    // Without a window, it is starting or closing.
    if let Some(window) = app.get_webview_window("main") {
        let _ = (window.unminimize(), window.set_focus(), window.emit("links", ()));
    }
}

#[tauri::command]
pub fn take_links(links: State<'_, Links>) -> Vec<String> {
    std::mem::take(&mut links.0.lock().unwrap_or_else(PoisonError::into_inner))
}
