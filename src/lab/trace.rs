//! A battle as JSON Lines: where every living unit is each second, and every event.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use model::Viewer;
use scenario::{Readers, Replacement};
use serde::Serialize;
use sim::Battle;

use super::names::{IdNames, rounded};

pub struct Trace {
    out: BufWriter<Replacement>,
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
        let file = Replacement::begin(Readers::Usual, path)
            .with_context(|| format!("cannot write {}", path.display()))?;
        let out = BufWriter::with_capacity(1 << 16, file);
        Ok(Trace { out, path: path.to_owned(), names: IdNames::of(battle.scenario()) })
    }

    /// The lines of the battle's present second.
    pub fn add(&mut self, battle: &Battle) -> Result<()> {
        self.write(battle).with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn finish(self) -> Result<Replacement> {
        self.out
            .into_inner()
            .map_err(|error| error.into_error())
            .with_context(|| format!("cannot write {}", self.path.display()))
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
