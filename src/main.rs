fn main() -> std::process::ExitCode {
    defilade::main()
}
