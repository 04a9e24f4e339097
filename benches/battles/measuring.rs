//! The time and memory that a command takes.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const OWN_BUILD: &str = env!("CARGO_BIN_EXE_defilade");

pub struct Measured {
    pub out: String,
    /// From the process's start to its end.
    pub seconds: f64,
    pub processor: f64,
    pub megabytes: f64,
}

pub fn defilade(folder: &Path, cores: &str, arguments: &str) -> Measured {
    measure(OWN_BUILD, folder, cores, arguments)
}

pub fn measure(program: &str, folder: &Path, cores: &str, arguments: &str) -> Measured {
    let mut command = Command::new("taskset");
    command.args(["-c", cores, program]).args(arguments.split(' ')).current_dir(folder);
    let (began, before, mut kibibytes) = (Instant::now(), children_seconds(), 0.0);
    let mut child =
        command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("taskset is installed");
    while child.try_wait().expect("it is our child").is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak =
            status.split_once("VmHWM:").and_then(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        kibibytes = peak.unwrap_or(kibibytes);
        std::thread::sleep(Duration::from_millis(5));
    }
    let (seconds, output) = (began.elapsed().as_secs_f64(), child.wait_with_output().expect("it has ended"));
    assert!(output.status.success(), "{program} {arguments}");
    let (out, processor) = (String::from_utf8_lossy(&output.stdout).into(), children_seconds() - before);
    Measured { out, seconds, processor, megabytes: kibibytes * 1024.0 / 1e6 }
}

/// The processor time of the children that have ended: fields 16 and 17, in hundredths of a second.
fn children_seconds() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").expect("this is Linux");
    let after_name = stat.rsplit_once(')').expect("it has a name").1.split_whitespace();
    after_name.skip(13).take(2).map(|ticks| ticks.parse::<f64>().expect("a number") / 100.0).sum()
}

/// The first one or two of the cores that this process may use.
pub fn cores(count: usize) -> String {
    let status = fs::read_to_string("/proc/self/status").expect("this is Linux");
    let list = status
        .lines()
        .find_map(|line| line.strip_prefix("Cpus_allowed_list:"))
        .expect("the kernel reports it");
    let allowed = list.trim().split(',').flat_map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        first.parse::<u32>().expect("a core")..=last.parse().expect("a core")
    });
    allowed.take(count).map(|core| core.to_string()).collect::<Vec<_>>().join(",")
}
