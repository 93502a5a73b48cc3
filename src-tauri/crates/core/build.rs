fn main() {
    // The built-in skills are embedded, and cargo cannot see that by itself.
    println!("cargo:rerun-if-changed=../../../skills");
}
