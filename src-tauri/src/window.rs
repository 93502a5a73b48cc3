//! The window, which shows the app's own page and never another.

use tauri::plugin::TauriPlugin;
use tauri::webview::NewWindowResponse;
use tauri::{App, Url, WebviewWindowBuilder, Wry};
use tauri_plugin_window_state::StateFlags;

const EMBEDDED_PAGE: &str = if cfg!(windows) { "http://tauri.localhost" } else { "tauri://localhost" };

pub fn remembered() -> TauriPlugin<Wry> {
    let flags = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;
    tauri_plugin_window_state::Builder::new().with_state_flags(flags).build()
}

pub fn open(app: &App) -> Result<(), Box<dyn std::error::Error>> {
    let config = app.config();
    let page = match &config.build.dev_url {
        Some(vite) if tauri::is_dev() => vite.clone(),
        _ => Url::parse(EMBEDDED_PAGE)?,
    };
    WebviewWindowBuilder::from_config(app, &config.app.windows[0])?
        .on_navigation(move |url| is_page(url, &page))
        .on_new_window(|_, _| NewWindowResponse::Deny)
        // Until it has its remembered size.
        .visible(false)
        .build()?
        .show()?;
    Ok(())
}

/// The path counts too: a relative link in a skill would otherwise replace the page.
fn is_page(url: &Url, page: &Url) -> bool {
    url.scheme() == page.scheme()
        && url.authority() == page.authority()
        && matches!(url.path(), "" | "/" | "/index.html")
}
