//! The same program for Windows shortcuts, which would open a console with the other.

#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    waggle::cli::main()
}
