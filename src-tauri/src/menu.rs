//! The system's menu bar. The page says what is in it, in the user's language, and does what is chosen.

use serde::Deserialize;
use tauri::menu::{Menu, MenuEvent, MenuItem, Submenu, SubmenuBuilder};
use tauri::{AppHandle, Emitter, Result, Wry};

#[derive(Deserialize)]
pub struct Heading {
    label: String,
    items: Vec<Item>,
}

/// Of the kinds after `Line`, the system does the work.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Item {
    Command { id: String, label: String, keys: Option<String> },
    Line,
    Undo { label: String },
    Redo { label: String },
    Cut { label: String },
    Copy { label: String },
    Paste { label: String },
    SelectAll { label: String },
    Hide { label: String },
    Minimize { label: String },
}

/// Holds the bar's place, so that the page does not jump when it is filled.
pub fn placeholder(app: &AppHandle) -> Result<Menu<Wry>> {
    Menu::with_items(app, &[&Submenu::new(app, " ", false)?])
}

pub fn forward(app: &AppHandle, event: MenuEvent) {
    // Sending fails only once the window is gone.
    let _ = app.emit("menu", event.id());
}

#[tauri::command]
pub fn set_menu(app: AppHandle, headings: Vec<Heading>) -> Result<()> {
    let Some(bar) = app.menu() else { return Ok(()) };
    while bar.remove_at(0)?.is_some() {}
    for Heading { label, items } in headings {
        let menu = items.into_iter().try_fold(SubmenuBuilder::new(&app, label), |menu, item| {
            Result::Ok(match item {
                Item::Command { id, label, keys } => {
                    menu.item(&MenuItem::with_id(&app, id, label, true, keys)?)
                }
                Item::Line => menu.separator(),
                Item::Undo { label } => menu.undo_with_text(label),
                Item::Redo { label } => menu.redo_with_text(label),
                Item::Cut { label } => menu.cut_with_text(label),
                Item::Copy { label } => menu.copy_with_text(label),
                Item::Paste { label } => menu.paste_with_text(label),
                Item::SelectAll { label } => menu.select_all_with_text(label),
                Item::Hide { label } => menu.hide_with_text(label),
                Item::Minimize { label } => menu.minimize_with_text(label),
            })
        })?;
        bar.append(&menu.build()?)?;
    }
    Ok(())
}
