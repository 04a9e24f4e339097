//! Builds the rules from the built-in ones, the rule packs that a file includes, and the file's own entries.

use std::path::PathBuf;

use model::Rules;

use super::overrides::{self, Layers};
use super::parse;
use super::problem_sink::{At, ProblemSink, each};
use crate::file::schema;
use crate::pack_files::PackFolders;
use crate::{Home, MAX_PACKS, PackFile, Problems, Severity, Source};

pub fn read(report: &mut ProblemSink, source: &Source, file: &PackFile) -> Rules {
    let mut reader = PackReader::new();
    reader.lay(report, source, file);
    reader.layers.rules
}

/// What is wrong with a rule pack, taken alone.
pub fn check_pack(pack: &Source) -> Problems {
    PackReader::new().read(pack)
}

/// The rules that a scenario with no folder gets by including these packs.
pub fn load_packs(names: &[String]) -> Result<Rules, Problems> {
    let (mut reader, folders) = (PackReader::new(), PackFolders::of(&Home::Nowhere));
    for name in names {
        let missing =
            || Problems::whole_file(name, "there is no such rule pack".into(), Some(folders.help_for(name)));
        let pack = folders.find(name).ok_or_else(missing)??;
        if reader.is_new(&pack).map_err(|cause| Problems::whole_file(name, cause, None))? {
            let problems = reader.read(&pack);
            if problems.count(Severity::Error) > 0 {
                return Err(problems);
            }
        }
    }
    Ok(reader.layers.rules)
}

struct PackReader {
    layers: Layers,
    /// The files whose includes are being followed, the outermost first, each with its name.
    open: Vec<(PathBuf, String)>,
    /// A pack that two files include is read once.
    begun: Vec<PathBuf>,
    /// Whether every pack so far could be read.
    whole: bool,
}

impl PackReader {
    fn new() -> PackReader {
        PackReader { layers: Layers::builtin(), open: Vec::new(), begun: Vec::new(), whole: true }
    }

    fn read(&mut self, pack: &Source) -> Problems {
        let (file, problems) = parse(pack, schema::of_pack(), |report, file| self.lay(report, pack, file));
        self.whole &= file.is_some();
        problems
    }

    fn lay(&mut self, report: &mut ProblemSink, source: &Source, file: &PackFile) {
        self.open.push((source.identity(), source.name.clone()));
        for (at, name) in each(&At::top("include"), &file.include) {
            self.include(report, &at, &PackFolders::of(&source.home), name);
        }
        self.open.pop();
        if !self.whole {
            report.note_lost_pack();
        }
        overrides::lay(report, file, &mut self.layers);
    }

    fn include(&mut self, report: &mut ProblemSink, at: &At, folders: &PackFolders, name: &str) {
        match folders.find(name) {
            Some(Ok(pack)) => match self.is_new(&pack) {
                Ok(true) => report.adopt(at, self.read(&pack)),
                Ok(false) => {}
                Err(cause) => report.error(at, cause),
            },
            Some(Err(unreadable)) => {
                self.whole = false;
                report.adopt(at, unreadable);
            }
            None => {
                self.whole = false;
                report.error_with(at, format!("there is no rule pack `{name}`"), folders.help_for(name));
            }
        }
    }

    /// Whether a pack has yet to be read, or why it may not be.
    fn is_new(&mut self, pack: &Source) -> Result<bool, String> {
        // The shipped packs are among the built-in rules. Laid again, one would undo what others had changed.
        if matches!(pack.home, Home::Nowhere) {
            return Ok(false);
        }
        let identity = pack.identity();
        if let Some(first) = self.open.iter().position(|(open, _)| *open == identity) {
            let names = self.open[first..].iter().map(|(_, name)| name.as_str()).chain([pack.name.as_str()]);
            return Err(format!(
                "this `include` is circular: {}",
                names.collect::<Vec<_>>().join(" includes ")
            ));
        }
        if self.begun.contains(&identity) {
            return Ok(false);
        }
        if self.begun.len() == MAX_PACKS {
            self.whole = false;
            return Err(format!("this is past the limit of {MAX_PACKS} rule packs"));
        }
        self.begun.push(identity);
        Ok(true)
    }
}
