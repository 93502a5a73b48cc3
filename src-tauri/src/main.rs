//! The desktop shell: one window, and a bridge from its page to the core.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod desktop;
#[cfg(target_os = "linux")]
mod drawing;
mod launches;
mod log_file;
mod menu;
mod notices;
mod rows;
mod window;

use skillyard_core::Config;
use skillyard_core::api::Actor;
use tauri::Manager;

fn main() -> tauri::Result<()> {
    let config = Config::of_this_process(Actor::Window);
    // SAFETY: on Linux, reading the configuration starts no thread. It comes first, so that agents do not inherit this.
    #[cfg(target_os = "linux")]
    unsafe {
        drawing::suit_this_machine()
    };
    let app = tauri::Builder::default()
        .manage(launches::Links::of_this_launch())
        .plugin(launches::one_instance(config.as_ref().ok().map(Config::home)))
        .plugin(window::remembered())
        .plugin(tauri_plugin_dialog::init())
        .menu(menu::placeholder)
        .on_menu_event(menu::forward)
        .setup(|app| {
            log_file::start(app.handle());
            // The bridge returns at once, and reads the Library while the window and its web process start.
            app.manage(bridge::Bridge::start(app.handle().clone(), config));
            bridge::read_ahead(app.handle().clone());
            window::open(app)
        })
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::rows,
            bridge::search,
            bridge::cancel,
            desktop::pick,
            desktop::open_link,
            desktop::show_in_folder,
            desktop::open_in_editor,
            launches::take_links,
            log_file::log_path,
            log_file::log_fault,
            menu::set_menu
        ])
        .build(tauri::generate_context!())?;
    app.run(launches::on_event);
    Ok(())
}
