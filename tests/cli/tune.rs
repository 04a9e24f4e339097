//! `defilade tune`, and the doctrine files that it writes.

use crate::desk::Desk;

const SMALL: &str = "--population 3 --maps 1 --size 96 --units 16 --minutes 6";

#[test]
fn a_run_that_is_resumed_ends_as_an_unbroken_one_and_its_doctrine_commands() {
    let desk = Desk::new();
    desk.runs(&format!("tune --out whole --generations 3 {SMALL}"));
    desk.runs(&format!("tune --out Parts --generations 1 --threads 1 {SMALL}"));
    let early = desk.read("Parts/progress.json");
    desk.runs(&format!("tune --out Parts --generations 3 {SMALL}"));
    assert_ne!(desk.read("Parts/progress.json"), early);
    for file in ["progress.json", "doctrine.toml"] {
        assert_eq!(desk.read(&format!("Parts/{file}")), desk.read(&format!("whole/{file}")));
    }
    desk.runs("generate --out field --size 96 --units 16 --minutes 2");
    assert!(
        desk.json("run field/scenario.toml --ai red=commander:Parts/doctrine.toml")["ending"].is_string()
    );
}

#[test]
fn other_options_and_damaged_progress_are_refused_and_nothing_is_lost() {
    let desk = Desk::new();
    desk.runs(&format!("tune --out run --generations 1 {SMALL}"));
    let progress = desk.read("run/progress.json");
    desk.refuses(&format!("tune --out run --seed 9 {SMALL}"), "other options");
    assert_eq!(desk.read("run/progress.json"), progress);
    desk.refuses(&format!("tune --out run --from run/doctrine.toml {SMALL}"), "would be overwritten");
    let earlier = progress.replace("AIs\": \"", "AIs\": \"0");
    desk.write("run/progress.json", earlier);
    desk.write("other.toml", "look_ahead = 0");
    let (_, said) = desk.exits(0, &format!("tune --out run --generations 2 --from other.toml {SMALL}"));
    assert!(said.contains("keeps the doctrine that it started from"), "{said}");
    desk.refuses(&format!("tune --out run --generations 1 {SMALL}"), "generation 2");
    desk.write("run/progress.json", &progress[..progress.len() / 2]);
    desk.refuses(&format!("tune --out run {SMALL}"), "progress.json: it is damaged");
    desk.write("bad.toml", "\nlook_ahead = 40");
    desk.refuses("tune --out new --from bad.toml", "bad.toml:2");
}
