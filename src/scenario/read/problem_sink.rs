//! Collects problems, and finds the line of the key that each is about.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Range;

use toml::Spanned;
use toml::de::DeValue;

use crate::problems::{Excerpt, Problem, Problems, Severity, suggest};

/// Past this many, more would help nobody.
const MOST_PROBLEMS: usize = 200;

/// The way from the top of the file to a value, such as `formation/3/at`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct At(String);

impl At {
    pub fn top(key: &str) -> At {
        At(key.to_owned())
    }

    pub fn then(&self, step: impl Display) -> At {
        At(if self.0.is_empty() { step.to_string() } else { format!("{}/{step}", self.0) })
    }

    /// The top-level key, and the place in its list.
    fn entry(&self) -> (String, Option<usize>) {
        let mut steps = self.0.split('/');
        (steps.next().unwrap_or_default().to_owned(), steps.next().and_then(|index| index.parse().ok()))
    }

    /// The innermost key.
    pub fn key(&self) -> &str {
        self.0.rsplit('/').find(|step| step.parse::<usize>().is_err()).unwrap_or_default()
    }
}

/// A list's entries, each with its place in the file.
pub fn each<'a, T>(list: &At, entries: &'a [T]) -> impl Iterator<Item = (At, &'a T)> + use<'a, T> {
    let list = list.clone();
    entries.iter().enumerate().map(move |(index, entry)| (list.then(index), entry))
}

pub struct ProblemSink<'a> {
    text: &'a str,
    root: &'a Spanned<DeValue<'a>>,
    problems: Vec<Problem>,
    /// Values that already have an error. What follows from that error is not reported again.
    spoilt: BTreeSet<String>,
    /// Whether a rule pack could not be read. Any unknown unit type, weapon or template may be one of its own.
    lost_pack: bool,
    /// Whether a list was left out for its length. Any unknown name may be in it.
    lost_list: bool,
}

impl<'a> ProblemSink<'a> {
    pub fn new(text: &'a str, root: &'a Spanned<DeValue<'a>>) -> Self {
        ProblemSink {
            text,
            root,
            problems: Vec::new(),
            spoilt: BTreeSet::new(),
            lost_pack: false,
            lost_list: false,
        }
    }

    pub fn error(&mut self, at: &At, cause: impl Into<String>) {
        self.error_in(at, self.span(at), cause.into(), None);
    }

    pub fn error_with(&mut self, at: &At, cause: impl Into<String>, help: impl Into<String>) {
        self.error_in(at, self.span(at), cause.into(), Some(help.into()));
    }

    pub fn error_in(&mut self, at: &At, span: Range<usize>, cause: String, help: Option<String>) {
        if !self.is_spoilt(at) {
            self.add(Severity::Error, at, span, cause, help);
        }
    }

    /// A name that is none of the `known` ones.
    pub fn unknown<'k>(&mut self, at: &At, what: &str, name: &str, known: impl IntoIterator<Item = &'k str>) {
        if !self.is_full() && !self.lost_list {
            let help = suggest(name, &known.into_iter().collect::<Vec<_>>());
            self.error_in(at, self.span(at), format!("unknown {what} `{name}` in `{}`", at.key()), help);
        }
    }

    /// The same for a name that a rule pack could have defined.
    pub fn unknown_rule<'k>(
        &mut self,
        at: &At,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        if !self.lost_pack {
            self.unknown(at, what, name, known);
        }
    }

    pub fn note_lost_pack(&mut self) {
        self.lost_pack = true;
    }

    pub fn note_lost_list(&mut self) {
        self.lost_list = true;
    }

    /// Takes on the problems of another file, which this one names at `include`.
    pub fn adopt(&mut self, include: &At, found: Problems) {
        let room = MOST_PROBLEMS.saturating_sub(self.problems.len());
        for problem in found.list.into_iter().take(room) {
            let (pack, (section, index)) =
                (problem.pack.or_else(|| Some(found.file.clone())), include.entry());
            self.problems.push(Problem { pack, section, index, ..problem });
        }
    }

    pub fn missing(&mut self, at: &At, help: impl Into<String>) {
        self.error_with(at, format!("the key `{}` is missing", at.key()), help);
    }

    pub fn warn(&mut self, at: &At, cause: impl Into<String>, help: impl Into<String>) {
        self.add(Severity::Warning, at, self.span(at), cause.into(), Some(help.into()));
    }

    pub fn spoil(&mut self, at: &At) {
        self.spoilt.insert(at.0.clone());
    }

    pub fn is_full(&self) -> bool {
        self.problems.len() >= MOST_PROBLEMS
    }

    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(|problem| problem.severity == Severity::Error)
    }

    /// Where a value is written; for a missing one, where its table begins.
    pub fn span(&self, at: &At) -> Range<usize> {
        let mut value = self.root;
        for step in at.0.split('/') {
            let inner =
                step.parse::<usize>().map_or_else(|_| value.get_ref().get(step), |n| value.get_ref().get(n));
            let Some(inner) = inner else { break };
            value = inner;
        }
        value.span()
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn finish(mut self, file: &str) -> Problems {
        let own_place = |problem: &Problem| {
            problem.excerpt.as_ref().filter(|_| problem.pack.is_none()).map(|at| (at.line, at.column))
        };
        self.problems.sort_by_key(own_place);
        Problems { file: file.to_owned(), list: self.problems }
    }

    pub fn is_spoilt(&self, at: &At) -> bool {
        let outer = at.0.match_indices('/').map(|(end, _)| &at.0[..end]);
        outer.chain([at.0.as_str()]).any(|path| self.spoilt.contains(path))
    }

    fn add(&mut self, severity: Severity, at: &At, span: Range<usize>, cause: String, help: Option<String>) {
        if !self.is_full() {
            let excerpt = Some(Excerpt::new(self.text, span));
            let (section, index) = at.entry();
            self.problems.push(Problem { severity, cause, help, excerpt, pack: None, section, index });
        }
    }
}
