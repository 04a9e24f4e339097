//! A battle as JSON Lines: where every living unit is each second, and every event.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use model::Viewer;
use serde::Serialize;
use sim::Battle;

use super::names::{IdNames, rounded};

pub struct Trace {
    out: BufWriter<File>,
    path: PathBuf,
    names: IdNames,
}

#[derive(Serialize)]
struct PositionLine<'a> {
    t: u32,
    unit: &'a str,
    x: f64,
    y: f64,
}

impl Trace {
    pub fn create(path: &Path, battle: &Battle) -> Result<Trace> {
        let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        let out = BufWriter::with_capacity(1 << 16, file);
        Ok(Trace { out, path: path.to_owned(), names: IdNames::of(battle.scenario()) })
    }

    /// Whether this file holds a whole trace and nothing else.
    pub fn is_at(path: &Path) -> bool {
        let is_of_trace = |line: io::Result<String>| {
            line.is_ok_and(|line| {
                let has_subject = line.contains("\"unit\":\"") || line.contains("\"event\":\"");
                line.starts_with('{') && line.ends_with('}') && line.contains("\"t\":") && has_subject
            })
        };
        File::open(path).is_ok_and(|file| BufReader::new(file).lines().all(is_of_trace))
    }

    /// The lines of the battle's present second.
    pub fn add(&mut self, battle: &Battle) -> Result<()> {
        self.write(battle).with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn finish(mut self) -> Result<()> {
        self.out.flush().with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn write(&mut self, battle: &Battle) -> io::Result<()> {
        for (unit, at) in battle.positions() {
            let (x, y) = (rounded(at.x.into()), rounded(at.y.into()));
            write_line(
                &mut self.out,
                &PositionLine { t: battle.tick().0, unit: &self.names.units[unit], x, y },
            )?;
        }
        let mut events = battle.events(Viewer::Observer).iter();
        events.try_for_each(|event| write_line(&mut self.out, &self.names.event(battle.tick(), event)))
    }
}

fn write_line(out: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}
