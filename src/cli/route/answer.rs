//! A route through all its stops, as JSON, as a few lines, or as a row of a table.

use std::fmt;

use model::Exposure;
use nav::{Algorithm, SearchResult};
use serde::Serialize;
use terrain::{Cell, Metres, Point};

#[derive(Default, Serialize)]
pub struct Answer {
    pub algorithm: String,
    pub found: bool,
    #[serde(flatten)]
    pub course: Option<DrawnRoute>,
    length_m: f32,
    seconds: f32,
    exposure: f32,
    seconds_in_view: f32,
    metres_in_view: f32,
    expected_losses: Option<f32>,
    #[serde(skip)]
    pub seen: Vec<[Point; 2]>,
    cost: u64,
    pub expanded: usize,
    micros: u64,
}

/// Where the route and its search went.
#[derive(Default, Serialize)]
pub struct DrawnRoute {
    /// `--from`, the `--via` cells in the order of their visits, and `--to`.
    pub stops: Vec<Cell>,
    pub cells: Vec<Cell>,
    pub points: Vec<Point>,
    #[serde(skip)]
    pub explored: Vec<Cell>,
}

impl Answer {
    pub fn new(algorithm: Algorithm, stops: &[Cell], legs: impl Iterator<Item = SearchResult>) -> Answer {
        let mut answer = Answer { algorithm: algorithm.name().to_owned(), ..Answer::default() };
        let mut course = DrawnRoute { stops: stops.to_vec(), ..DrawnRoute::default() };
        let mut routes = Vec::new();
        for leg in legs {
            answer.micros += leg.time.as_nanos().div_ceil(1000) as u64;
            course.explored.extend(leg.explored);
            routes.push(leg.route);
        }
        answer.expanded = course.explored.len();
        let mut weighed = 0.0;
        for route in routes.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default() {
            // Each later leg begins where the last one ended.
            let shared = usize::from(answer.found);
            course.cells.extend(&route.cells[shared..]);
            course.points.extend(&route.points[shared..]);
            answer.found = true;
            answer.length_m += route.length.0;
            answer.seconds += route.seconds;
            answer.cost += route.cost;
            weighed += route.cells.len() as f32;
            answer.exposure += (route.exposure - answer.exposure) * (route.cells.len() as f32 / weighed);
        }
        Answer { course: Some(course), ..answer }
    }

    pub fn note_exposure(&mut self, Exposure { seconds_in_view, in_view, losses, stretches }: Exposure) {
        (self.seconds_in_view, self.metres_in_view, self.expected_losses) =
            (seconds_in_view, in_view.0, self.found.then_some(losses));
        self.seen = stretches.into_iter().flat_map(|stretch| stretch.pieces).map(|(ends, _)| ends).collect();
    }

    pub fn forget_cells(&mut self) {
        (self.course, self.seen) = (None, Vec::new());
    }
}

fn clock(seconds: f32) -> String {
    let seconds = seconds.round() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let stops: Vec<String> =
            self.course.iter().flat_map(|course| &course.stops).map(Cell::to_string).collect();
        writeln!(f, "{}", stops.join(" to "))?;
        if self.found {
            let (length, time, in_view) = (Metres(self.length_m), clock(self.seconds), self.seconds_in_view);
            let risk = self.expected_losses.unwrap_or(0.0) * 100.0;
            writeln!(
                f,
                "{length} in {time} min, {in_view:.0} s in view, {risk:.0}% likely to be lost, cost {}",
                self.cost
            )?;
        } else {
            writeln!(f, "no route")?;
        }
        write!(
            f,
            "{}: {} cells expanded in {:.2} ms",
            self.algorithm,
            self.expanded,
            self.micros as f64 / 1000.0
        )
    }
}

/// A row for each algorithm, with the means over its queries. Each has answered the same ones, in order.
pub fn table(answers: &[Answer]) -> String {
    let row = |[name, found, length, time, losses, excess, expanded, millis]: [&str; 8]| {
        format!(
            "{name:<16}{found:>11}{length:>10}{time:>9}{losses:>10}{excess:>12}{expanded:>11}{millis:>10}"
        )
    };
    let mut lines =
        vec![row(["algorithm", "found", "length", "time", "losses", "extra cost", "expanded", "ms"])];
    let groups: Vec<&[Answer]> = answers.chunk_by(|a, b| a.algorithm == b.algorithm).collect();
    let least = |query: usize| {
        groups.iter().map(|group| &group[query]).filter(|answer| answer.found).map(|answer| answer.cost).min()
    };
    for group in &groups {
        let found: Vec<(usize, &Answer)> =
            group.iter().enumerate().filter(|(_, answer)| answer.found).collect();
        let of_found = |figure: &dyn Fn(usize, &Answer) -> f32, show: fn(f32) -> String| {
            let sum: f32 = found.iter().map(|(query, answer)| figure(*query, answer)).sum();
            if found.is_empty() { "-".to_owned() } else { show(sum / found.len() as f32) }
        };
        let of_all = |figure: fn(&Answer) -> f64| group.iter().map(figure).sum::<f64>() / group.len() as f64;
        let excess = |query, answer: &Answer| {
            let least = least(query).unwrap_or(0);
            (answer.cost - least) as f32 / least.max(1) as f32
        };
        lines.push(row([
            &group[0].algorithm,
            &format!("{}/{}", found.len(), group.len()),
            &of_found(&|_, answer| answer.length_m, |metres| Metres(metres).to_string()),
            &of_found(&|_, answer| answer.seconds, clock),
            &of_found(&|_, answer| answer.expected_losses.unwrap_or(0.0), |share| {
                format!("{:.0}%", share * 100.0)
            }),
            &of_found(&excess, |share| format!("{:.1}%", share * 100.0)),
            &format!("{:.0}", of_all(|answer| answer.expanded as f64)),
            &format!("{:.3}", of_all(|answer| answer.micros as f64 / 1000.0)),
        ]));
    }
    lines.join("\n")
}
