//! Without a GPU, WebKitGTK's compositor draws in software, and takes two frames' time for each.

use std::path::Path;

const VARIABLE: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

fn has_gpu() -> bool {
    let devices = Path::new("/dev/dri").read_dir().into_iter().flatten().flatten();
    let mut names = devices.map(|device| device.file_name());
    // NVIDIA's driver and WSL have devices of their own.
    names.any(|name| name.to_string_lossy().starts_with("render"))
        || ["/dev/nvidiactl", "/dev/dxg"].iter().any(|device| Path::new(device).exists())
}

/// # Safety
/// No other thread may be running.
pub unsafe fn suit_this_machine() {
    if std::env::var_os(VARIABLE).is_none() && !has_gpu() {
        // SAFETY: the caller's.
        unsafe { std::env::set_var(VARIABLE, "1") };
    }
}
