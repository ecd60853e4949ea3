fn main() -> std::process::ExitCode {
    waggle::cli::main()
}
