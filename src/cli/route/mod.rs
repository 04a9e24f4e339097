//! `defilade route`: one route or a file of queries, by the game's search or any of the lab's.

mod answer;
mod picture;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::choices;
use answer::Answer;
use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::TypedValueParser;
use model::{DangerPicture, MAX_PATROL_POINTS, Party, Rules, SideId, TypeId, Viewer};
use nav::{Algorithm, Mover, NavGrid, NavMap, PathMode, Query, moving_ai};
use sim::Battle;
use terrain::Cell;

use super::outputs::{self, Seal};

/// Of a `.map` or `.scen` file. The largest map takes 4.
const MAX_MEGABYTES: u64 = 32;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's path, a shipped scenario's name, or a Moving AI .map file
    file: String,
    /// The first cell
    #[arg(long, value_name = "X,Y", required_unless_present = "queries")]
    from: Option<Cell>,
    /// The last cell
    #[arg(long, value_name = "X,Y", required_unless_present = "queries")]
    to: Option<Cell>,
    /// A cell to pass on the way; give it once for each
    #[arg(long, value_name = "X,Y")]
    via: Vec<Cell>,
    /// Visit the --via cells, up to 12, in the cheapest order
    #[arg(long)]
    best_order: bool,
    /// What the route makes least: distance, time or losses
    #[arg(long, value_name = "MODE", default_value = "shortest", value_parser = choices::path_mode(), ignore_case = true)]
    path: PathMode,
    /// The type of unit that travels
    #[arg(long, value_name = "TYPE", default_value = "t72")]
    unit: String,
    /// Plan on what this side knows at the start [default: the first]
    #[arg(long, value_name = "ID")]
    side: Option<String>,
    /// The search to use
    #[arg(long, value_name = "NAME", default_value = "default", value_parser = algorithms(), ignore_case = true)]
    algorithm: Arc<[Algorithm]>,
    /// Mines sighted after the first plan: the figures are then those of planning again
    #[arg(long, value_name = "X,Y")]
    sighted: Vec<Cell>,
    /// Answer every query of a Moving AI .scen file
    #[arg(long, value_name = "F.scen", conflicts_with_all = ["from", "to", "via", "best_order", "picture"])]
    queries: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Draw the route and the explored cells as a PNG
    #[arg(long, value_name = "F")]
    picture: Option<PathBuf>,
}

fn algorithms() -> impl TypedValueParser<Value = Arc<[Algorithm]>> {
    let each = Algorithm::ALL.map(|(algorithm, name, help)| (Arc::from([algorithm]), name, help));
    let all = Arc::from(Algorithm::ALL.map(|(algorithm, ..)| algorithm));
    choices::one_of(each.into_iter().chain([(all, "all", "Compare them all")]))
}

pub fn run(args: Args) -> Result<()> {
    let mut inputs = Vec::new();
    let knowledge = scenario::noting_files_read(&mut inputs, || open(&args))?;
    let Knowledge { nav, mover, .. } = &knowledge;
    let mover = *mover;
    outputs::check(&args.picture, &inputs)?;
    let map = nav.map();
    for cell in args.from.iter().chain(&args.to).chain(&args.via).chain(&args.sighted) {
        ensure!(
            map.contains(*cell),
            "{cell} is off the map, which is {} x {} cells",
            map.width(),
            map.height()
        );
    }
    let too_many = args.best_order && args.via.len() > MAX_PATROL_POINTS;
    ensure!(!too_many, super::WrongCall(format!("--best-order takes up to {MAX_PATROL_POINTS} --via cells")));
    let journeys = journeys(&args, &knowledge)?;

    let mut answers = Vec::new();
    for algorithm in args.algorithm.iter().copied() {
        for stops in &journeys {
            let leg = |ends: &[Cell]| {
                let (from, to, mode, sighted) = (ends[0], ends[1], args.path, &args.sighted);
                knowledge
                    .chart(from, to)
                    .trial(algorithm, Query { from, to, mode, movers: &[mover], sighted })
            };
            let mut answer = Answer::new(algorithm, stops, stops.windows(2).map(leg));
            if let (Some((danger, party)), Some(course)) = (&knowledge.danger, &answer.course) {
                answer.note_exposure(danger.exposure(nav, party, &course.points, 0.0));
            }
            if args.queries.is_some() {
                answer.forget_cells();
            }
            answers.push(answer);
        }
    }
    if let Some(path) = &args.picture {
        outputs::write(path, Seal::Png("route"), &picture::draw(nav, mover.mobility, &answers))?;
    }
    let text = match &answers[..] {
        [one] if args.queries.is_none() && args.json => serde_json::to_string(one)?,
        [one] if args.queries.is_none() => one.to_string(),
        _ if args.json => serde_json::to_string(&answers)?,
        _ => answer::table(&answers),
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// The stops of each route that is asked for. It also builds the default search's tables, so that the time
/// of a search is that of the search alone.
fn journeys(args: &Args, knowledge: &Knowledge) -> Result<Vec<Vec<Cell>>> {
    let (nav, mover) = (&knowledge.nav, knowledge.mover);
    let mut journeys = match &args.queries {
        Some(path) => {
            let queries = moving_ai::read_queries(&read(path)?, nav.map());
            queries
                .map_err(|fault| anyhow!("{}:{fault}", path.display()))?
                .into_iter()
                .map(|(from, to)| vec![from, to])
                .collect()
        }
        None => vec![args.from.iter().chain(&args.via).chain(&args.to).copied().collect()],
    };
    if args.algorithm.contains(&Algorithm::Default) {
        nav.grid().prepare(args.path, mover.mobility);
        if args.path == PathMode::Covered
            && knowledge.danger.as_ref().is_some_and(|(danger, _)| !danger.threats().is_empty())
        {
            // Near a threat, a covered route's costs are the quickest's and danger.
            nav.grid().prepare(PathMode::Quickest, mover.mobility);
        }
    }
    if let (Some(from), Some(to), true) = (args.from, args.to, args.best_order)
        && let Some(order) = knowledge.chart(from, to).best_order(from, &args.via, to, args.path, &[mover])
    {
        journeys[0].splice(1..=order.len(), order.iter().map(|place| args.via[*place]));
    }
    Ok(journeys)
}

/// What the side knows, and the unit that is to travel.
struct Knowledge {
    nav: NavMap,
    mover: Mover,
    /// A benchmark's map has no enemy.
    danger: Option<(DangerPicture, Party)>,
}

impl Knowledge {
    fn chart(&self, from: Cell, to: Cell) -> NavMap {
        self.danger
            .as_ref()
            .map_or(self.nav.clone(), |(danger, party)| danger.chart(&self.nav, party, [from, to], 0.0))
    }
}

fn open(args: &Args) -> Result<Knowledge> {
    let path = Path::new(&args.file);
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("map")) {
        let map = moving_ai::read_map(&read(path)?).map_err(|fault| anyhow!("{}:{fault}", args.file))?;
        let mover = Rules::builtin()[unit_type(Rules::builtin(), &args.unit)?].mover();
        return Ok(Knowledge { nav: NavMap::new(NavGrid::new(map.into()).into()), mover, danger: None });
    }
    let scenario = Arc::new(scenario::load(&args.file)?);
    let setting = &scenario.setting;
    let side = args.side.as_ref().map_or(Ok(SideId::First), |id| setting.side_id(id))?;
    let kind = unit_type(&setting.rules, &args.unit)?;
    let mut view = Battle::new(scenario.clone(), scenario.seed).view(Viewer::Side(side));
    // The unit is judged as itself, and not by the type that stands in for it in this side's army.
    view.danger_cache = Default::default();
    let danger = Party::new(&setting.rules, [kind]).map(|party| (view.danger().clone(), party));
    Ok(Knowledge { nav: view.nav, mover: setting.rules[kind].mover(), danger })
}

fn unit_type(rules: &Rules, id: &str) -> Result<TypeId> {
    rules.type_id(id).with_context(|| {
        let known: Vec<&str> = rules.units.iter().map(|unit| unit.id.as_str()).collect();
        let help = scenario::suggest(id, &known).map_or(String::new(), |help| format!(": {help}"));
        format!("there is no unit type `{id}`{help}")
    })
}

fn read(path: &Path) -> Result<String> {
    let text = scenario::read_limited(path, MAX_MEGABYTES)
        .and_then(|bytes| String::from_utf8(bytes).map_err(io::Error::other));
    text.with_context(|| format!("cannot read {}", path.display()))
}
