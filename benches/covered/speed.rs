//! How soon a company has its covered route, with 100 contacts known on a 15 km map.

use std::time::Instant;

use model::{Contact, ContactId, DangerCache, DangerPicture, Identity, Party, Tick};
use nav::{Mobility, NavMap, PathMode};
use sim::scene::Scene;
use terrain::{Bearing, Point, scatter, share};

const SIZE: u16 = 512;
const MAPS: u64 = 8;
const ROUTES: usize = 50;
const PLATOONS: u32 = 25;
const TYPES: [&str; 5] = ["m60a3", "m1", "m2", "m113", "us-mech-squad"];
/// The contacts that have moved since the last route.
const MOVED: usize = 8;

pub fn measure(first_seed: u64) {
    let (mut first, mut later) = (Vec::new(), Vec::new());
    for seed in first_seed..first_seed + MAPS {
        let scene = Scene::on(mapmaker::generate(seed, SIZE, SIZE));
        let setting =
            scene.platoon("b", "mi8", [1, 1], "").platoon("r", "mi8", [9, 9], "").scenario().setting.clone();
        let mut rolls = (0..).map(|number| share(scatter(seed as i32, number)));
        let mut roll = || rolls.next().expect("they do not end");
        let kind = |id: &str| setting.rules.type_id(id).expect("it is a shipped type");
        let mut contacts = Vec::new();
        for platoon in 0..PLATOONS {
            // His platoons are all over the middle of the map, 6 km deep and 12 km wide.
            let middle = Point::new(156.0 + 200.0 * roll(), 56.0 + 400.0 * roll());
            contacts.extend((0..4).map(|rank| Contact {
                id: ContactId(platoon * 4 + rank),
                identity: Identity::Identified(kind(TYPES[platoon as usize % TYPES.len()])),
                at: middle + Point::new(roll() * 2.0, rank as f32 * 2.0),
                heading: Bearing(270.0),
                turret: Bearing(270.0),
                moving: false,
                pausing: false,
                last_seen: Tick(0),
                in_sight: true,
            }));
        }
        let party = Party::new(&setting.rules, [kind("t72"); 10]).expect("it has units");
        let (nav, mobility) = (NavMap::new(setting.nav_grid().clone()), Mobility::of_group(&party.movers));
        nav.grid().prepare(PathMode::Quickest, mobility);
        let cache = DangerCache::default();
        for number in 0..=ROUTES {
            contacts.iter_mut().skip(number * MOVED % 96).take(MOVED).for_each(|contact| contact.at.x -= 1.0);
            // It goes from 2 to 8 km, towards him or among his platoons.
            let from = Point::new(40.0 + 160.0 * roll(), 100.0 + 312.0 * roll());
            let to = from + Bearing(30.0 + 120.0 * roll()).direction() * (67.0 + 200.0 * roll());
            let from = nav.start_for(from.cell(), mobility);
            let Some(to) = nav.goal_for(from, setting.map.clamp(to).cell(), mobility) else { continue };
            let began = Instant::now();
            let picture =
                DangerPicture::new(setting.clone(), Tick(0), contacts.iter(), &[], &[], cache.clone());
            std::hint::black_box(picture.chart(&nav, &party, [from, to], 0.0).course(
                from,
                to,
                PathMode::Covered,
                mobility,
            ));
            let times = if first.len() as u64 == seed - first_seed { &mut first } else { &mut later };
            times.push(began.elapsed().as_secs_f64() * 1000.0);
        }
    }
    println!(
        "a covered route with {} contacts known, from the contacts to the straightened line",
        PLATOONS * 4
    );
    for (name, mut times) in [("with all of them new", first), (&*format!("after {MOVED} have moved"), later)]
    {
        times.sort_by(f64::total_cmp);
        let [median, most, worst] =
            [times.len() / 2, times.len() * 95 / 100, times.len() - 1].map(|place| times[place]);
        println!(
            "  {name:<22}{:>4} routes: median {median:.2} ms, 95% within {most:.2} ms, worst {worst:.2} ms",
            times.len()
        );
    }
}
