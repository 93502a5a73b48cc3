//! The desktop shell: one window, and a bridge from its page to the core.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod desktop;
mod window;

use tauri::Manager;

fn main() -> tauri::Result<()> {
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .setup(|app| {
            // The window comes first, so that its web process starts while the library opens.
            window::open(app)?;
            app.manage(bridge::Bridge::start(app.handle().clone()));
            Ok(())
        })
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::cancel,
            desktop::pick,
            desktop::open_link
        ])
        .run(tauri::generate_context!())
}
