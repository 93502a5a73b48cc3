//! The desktop shell: one window, and a bridge from its page to the core.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod desktop;
mod rows;
mod window;

use tauri::Manager;

fn main() -> tauri::Result<()> {
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .setup(|app| {
            // The bridge returns at once, and reads the Library while the window and its web process start.
            app.manage(bridge::Bridge::start(app.handle().clone()));
            bridge::read_ahead(app.handle().clone());
            window::open(app)?;
            Ok(())
        })
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::rows,
            bridge::cancel,
            desktop::pick,
            desktop::open_link
        ])
        .run(tauri::generate_context!())
}
