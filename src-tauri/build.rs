fn main() {
    println!("cargo:rerun-if-changed=src-tauri/build.rs");
    // Windows gives the main thread 1 MiB of stack, where the other systems give 8.
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|it| it == "msvc") {
        println!("cargo:rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
    // Relocating a debug build takes a quarter of a short command's time, and the tests run thousands.
    let is = |variable, value| std::env::var(variable).is_ok_and(|it| it == value);
    if is("PROFILE", "debug") && is("TARGET", "x86_64-unknown-linux-gnu") {
        println!("cargo:rustc-link-arg-bin=skillyard=-no-pie");
    }
    #[cfg(feature = "gui")]
    gui::build();
}

#[cfg(feature = "gui")]
mod gui {
    use std::process::Command;
    use std::{fs, io};

    pub fn build() {
        // Without the custom-protocol feature the window loads from Vite's server, and nothing is embedded.
        if !tauri_build::is_dev() {
            build_ui();
        }
        println!("cargo:rerun-if-changed=src-tauri/capabilities");
        let attributes =
            tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/**/*");
        tauri_build::try_build(attributes).expect("tauri-build failed");
    }

    fn build_ui() {
        for input in ["src", "index.html", "package.json", "package-lock.json", "vite.config.ts"] {
            println!("cargo:rerun-if-changed=ui/{input}");
        }
        let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
        if modified("ui/node_modules/.package-lock.json") < modified("ui/package-lock.json") {
            npm(&["ci", "--include=dev", "--no-audit", "--no-fund"]);
        }
        npm(&["run", "build"]);
    }

    fn npm(arguments: &[&str]) {
        let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
        // Cargo reads this script's standard output as directives, so npm's must go elsewhere.
        let status = Command::new(program).args(arguments).current_dir("ui").stdout(io::stderr()).status();
        let status = status.expect("npm was not found: install Node.js, or run `make run`, which does");
        assert!(status.success(), "npm {} failed in ui/", arguments.join(" "));
    }
}
