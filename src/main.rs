// The window makes and frees thousands of small things a frame, and the system's allocator is slow at that.
#[cfg(feature = "gui")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    defilade::main()
}
