//! An empty folder in which to run the command.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A small battle with every system in play. Each desk has it as `mill.toml`.
pub const MILL: &str = include_str!("../stored/format-1/scenario.toml");

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        desk.write("mill.toml", MILL);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Another program, run in this folder with no display.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env("DEFILADE_HOME", self.path("home"));
        command
    }

    /// The arguments are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_defilade"));
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Its standard output and standard error, once it has exited with this code.
    pub fn exits(&self, code: i32, arguments: &str) -> (String, String) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [out, errors] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "defilade {arguments}\n{out}{errors}");
        (out, errors)
    }

    pub fn runs(&self, arguments: &str) -> String {
        self.exits(0, arguments).0
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.runs(&format!("{arguments} --json"))).unwrap()
    }

    /// It exits with 1, says these words, and prints no result.
    pub fn refuses(&self, arguments: &str, words: &str) {
        let (out, errors) = self.exits(1, arguments);
        assert!(out.is_empty() && errors.contains(words), "defilade {arguments}\n{out}{errors}");
    }
}
