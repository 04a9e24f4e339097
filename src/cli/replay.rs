//! `defilade replay`: watches a recorded battle, draws a moment of it, or checks that its orders still give it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use model::{FormationId, Tick, Viewer, same_id};
use picture::Canvas;
use sim::RULES_VERSION;
use store::{Replay, Verdict};

use super::outputs::{self, Seal};
use super::say;

/// Along the longer side.
const PICTURE_PIXELS: f32 = 1600.0;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, from `run --record` or from the game
    #[arg(value_name = "F")]
    file: PathBuf,
    /// Fight it again from its orders, with no window and no AI, and compare the hashes
    #[arg(long)]
    verify: bool,
    /// Draw one moment, with no window
    #[arg(long, value_name = "F.png", conflicts_with = "verify")]
    picture: Option<PathBuf>,
    /// The moment to draw [default: the last]
    #[arg(long, value_name = "SECONDS", requires = "picture")]
    at: Option<u32>,
    /// Draw only what this side knew [default: all, as it was]
    #[arg(long, value_name = "ID", requires = "picture")]
    side: Option<String>,
    /// Also draw where each unit has been
    #[arg(long, requires = "picture")]
    tracks: bool,
    /// Also tint the ground on which this side or formation could see a tank. It can be repeated
    #[arg(long, value_name = "ID", requires = "picture")]
    view_of: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    match &args.picture {
        Some(picture) => draw(&args, picture),
        None if args.verify => check(&args.file),
        None => watch(args.file),
    }
}

fn draw(args: &Args, picture: &PathBuf) -> Result<()> {
    let (file, at, side) = (&args.file, args.at.map(Tick), args.side.as_deref());
    outputs::check([picture], std::slice::from_ref(file))?;
    let replay = Replay::open(file)?;
    let (setting, Tick(first), Tick(last)) = (&replay.scenario().setting, replay.start(), replay.length());
    let at = at.unwrap_or(Tick(last));
    ensure!((first..=last).contains(&at.0), "{}: it runs from {first} to {last} seconds", file.display());
    let viewer = side.map(|id| setting.side_id(id)).transpose()?.map_or(Viewer::Observer, Viewer::Side);
    let mut canvas = Canvas::ground_of(setting, PICTURE_PIXELS);
    let (now, formations) = (replay.situation(viewer, at), &replay.scenario().formations);
    let is_shown = |side| viewer == Viewer::Observer || viewer == Viewer::Side(side);
    for id in &args.view_of {
        let is_named = |it: &FormationId| {
            let side = &setting.sides[formations[*it].side].id;
            same_id(side, id)
                || replay.scenario().chain_of_command(*it).any(|it| same_id(&formations[it].id, id))
        };
        let named = BTreeSet::from_iter(
            formations.ids().filter(is_named).filter(|it| is_shown(formations[*it].side)),
        );
        ensure!(!named.is_empty(), "--view-of {id}: the picture has no side or formation of this id");
        canvas.field_of_view(setting, at, now.units.iter().filter(|unit| named.contains(&unit.platoon)));
    }
    if args.tracks {
        for track in replay.tracks(at).iter().filter(|track| is_shown(formations[track.platoon].side)) {
            canvas.track(&track.points, formations[track.platoon].side);
        }
    }
    canvas.situation(replay.setting(viewer), &now);
    if !args.view_of.is_empty() {
        canvas.legend(&format!("Tinted: the view of {}", args.view_of.join(", ")));
    }
    outputs::write(picture, Seal::Png("replay"), &canvas.png())
}

#[cfg(feature = "gui")]
fn watch(file: PathBuf) -> Result<()> {
    super::open_window(app::Start::Replay(file))
}

#[cfg(not(feature = "gui"))]
fn watch(file: PathBuf) -> Result<()> {
    Replay::open(&file)?;
    super::play::no_window().context("only --verify and --picture work here")
}

fn check(file: &Path) -> Result<()> {
    let replay = Replay::open(file)?;
    if let Some(version) = replay.other_rules() {
        say!(
            "note: it was recorded under rules version {version} and this release has {RULES_VERSION}, \
             so its orders may give another battle. It can still be watched."
        );
    }
    let hash = match replay.verify().with_context(|| file.display().to_string())? {
        Verdict::Same { hash } => hash,
        Verdict::Differs { by } => {
            bail!("{}: its orders give another battle, which differs by {by}", file.display())
        }
    };
    let setting = &replay.scenario().setting;
    super::run::print_result(
        &setting.name,
        &setting.sides.each_ref().map(|side| side.id.clone()),
        replay.length(),
        replay.outcome(),
        replay.tallies(),
    )?;
    Ok(writeln!(io::stdout(), "Verified: its orders give the same battle, hash {hash:016x}")?)
}
