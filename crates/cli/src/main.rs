//! The `automode` program.

fn main() -> std::process::ExitCode {
    automode_cli::main()
}
