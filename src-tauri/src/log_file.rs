//! The log file: starts, failures and faults. It has no requests, since those may hold secrets.

use log::LevelFilter;
use skillyard_core::api::Problem;
use std::path::PathBuf;
use tauri::{AppHandle, Manager};
use tauri_plugin_log::{RotationStrategy, Target, TargetKind, TimezoneStrategy};

const NAME: &str = "skillyard";
const MAX_BYTES: u128 = 1 << 20;

pub fn start(app: &AppHandle) {
    let plugin = tauri_plugin_log::Builder::new()
        .targets([Target::new(TargetKind::LogDir { file_name: Some(NAME.to_owned()) })])
        // Libraries would log addresses and headers.
        .level(LevelFilter::Off)
        .level_for(env!("CARGO_CRATE_NAME"), LevelFilter::Info)
        .max_file_size(MAX_BYTES)
        .rotation_strategy(RotationStrategy::KeepSome(2))
        .timezone_strategy(TimezoneStrategy::UseUtc);
    // On a full disk the window is still wanted, to say so.
    let _ = app.plugin(plugin.build());
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        log::error!("{panic}");
        usual(panic);
    }));
    let system = std::env::consts::OS;
    let processor = std::env::consts::ARCH;
    log::info!("Skillyard {} started on {system} {processor}", env!("CARGO_PKG_VERSION"));
}

pub fn failure(operation: &str, problem: &Problem) {
    log::warn!("{operation} failed with {}: {:?}", problem.code, problem.message);
}

#[tauri::command]
pub fn log_path(app: AppHandle) -> tauri::Result<PathBuf> {
    Ok(app.path().app_log_dir()?.join(format!("{NAME}.log")))
}

#[tauri::command]
pub fn log_fault(text: String) {
    log::error!("The page met a fault: {text:?}");
}
