//! Embeds the catalogs of the core and of the command line, which lie beside the window's.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| env::var_os(name).expect("cargo sets it");
    let folder = Path::new(&variable("CARGO_MANIFEST_DIR")).join("../../../ui/src/text/zh-CN");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    let mut code = String::new();
    for (constant, prefix) in [("OF_CORE", "core-"), ("OF_CLI", "cli-")] {
        code += &format!("const {constant}: &[&str] = &[\n");
        for file in &files {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with(prefix) && name.ends_with(".json") {
                code += &format!("    include_str!({file:?}),\n");
            }
        }
        code += "];\n";
    }
    fs::write(Path::new(&variable("OUT_DIR")).join("chinese.rs"), code)
}
