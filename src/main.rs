//! The `oilwave` program.

fn main() -> std::process::ExitCode {
    oilwave::app::main()
}
