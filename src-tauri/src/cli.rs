fn main() -> std::process::ExitCode {
    skillyard_cli::main()
}
