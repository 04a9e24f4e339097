//! The file in the user's folder that tells of this process's faults. It is made at the first one.

use std::backtrace::Backtrace;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub fn path() -> &'static Path {
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| {
        let seconds = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        scenario::user_folder().join("logs").join(format!("fault-{seconds}-{}.log", std::process::id()))
    });
    &PATH
}

/// To add to.
pub fn open() -> io::Result<File> {
    fs::create_dir_all(path().parent().unwrap_or(path()))?;
    let mut file = File::options().create(true).append(true).open(path())?;
    writeln!(file, "Defilade {} on {}:", env!("CARGO_PKG_VERSION"), std::env::consts::OS)?;
    Ok(file)
}

/// A sentence that says where it is, if there is one.
pub fn whereabouts() -> String {
    if path().exists() { format!("The log is {}", path().display()) } else { String::new() }
}

/// From now on, on every thread.
pub fn log_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        usual(panic);
        // If it cannot be written, the usual message is all that there is.
        _ = open().and_then(|mut log| writeln!(log, "{panic}\n{}", Backtrace::force_capture()));
        _ = writeln!(io::stderr(), "{}", whereabouts());
    }));
}
