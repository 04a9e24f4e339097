//! Puts a generated force's companies and lone platoons into battalions.

use std::collections::BTreeMap;

use model::Role;

use super::forces::Group;
use crate::call_signs::{ordinal, title};

/// The fewest companies that make a battalion, and the most.
const FEWEST_COMPANIES: usize = 3;
const MOST_COMPANIES: usize = 4;

/// The places in the force of each battalion's groups, and of those that are in none. Bought battalions stay as they
/// were bought. The rest are made of neighbours, by where each group stands `across` the front.
pub fn form(force: &[Group], across: impl Fn(usize) -> f32) -> (Vec<Vec<usize>>, Vec<usize>) {
    let (mut bought, mut loose) = (BTreeMap::<usize, Vec<usize>>::new(), Vec::new());
    for (place, group) in force.iter().enumerate() {
        group.bought_with.map_or(&mut loose, |battalion| bought.entry(battalion).or_default()).push(place);
    }
    let mut battalions = Vec::from_iter(bought.into_values());
    // A purchase that was cut off at the limit may have left a battalion no company.
    loose
        .extend(battalions.extract_if(.., |groups| groups.iter().all(|it| !force[*it].is_company)).flatten());
    let (mut companies, platoons): (Vec<usize>, Vec<usize>) =
        loose.iter().partition(|it| force[**it].is_company);
    if companies.len() < FEWEST_COMPANIES {
        return (battalions, loose);
    }
    let count = companies.len().div_ceil(MOST_COMPANIES);
    let mut formed = vec![Vec::new(); count];
    companies.sort_by(|a, b| across(*a).total_cmp(&across(*b)));
    for (rank, company) in companies.iter().enumerate() {
        formed[rank * count / companies.len()].push(*company);
    }
    let middles = Vec::from_iter(
        formed.iter().map(|it| it.iter().map(|it| across(*it)).sum::<f32>() / it.len() as f32),
    );
    let kind = |group: usize| (!force[group].is_company).then(|| title(force[group].platoons[0].role()));
    // No battalion gets a second of a kind while another has none.
    for platoon in platoons {
        let need = |it: &usize| {
            let alike = formed[*it].iter().filter(|other| kind(**other) == kind(platoon)).count();
            (alike, (middles[*it] - across(platoon)).abs() as u32)
        };
        let neediest = (0..count).min_by_key(need).expect("there is a battalion");
        formed[neediest].push(platoon);
    }
    battalions.extend(formed);
    (battalions, Vec::new())
}

/// As `2nd Tank Bn`, by what most of its companies' platoons are.
pub fn name<'a>(number: usize, groups: impl Iterator<Item = &'a Group<'a>>) -> String {
    let platoons = groups.filter(|group| group.is_company).flat_map(|group| &group.platoons);
    let arms = Vec::from_iter(platoons.map(|platoon| match platoon.role() {
        Role::Tank => "Tank",
        Role::Ifv | Role::Carrier => "Mech",
        _ => "Infantry",
    }));
    let most = arms.iter().max_by_key(|arm| arms.iter().filter(|other| other == arm).count());
    format!("{} {} Bn", ordinal(number), most.unwrap_or(&"Support"))
}
