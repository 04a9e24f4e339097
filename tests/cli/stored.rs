//! Files of every released format, which must go on opening.

use std::fs;
use std::path::Path;

use crate::desk::Desk;

#[test]
fn the_files_of_every_format_still_open() {
    let formats = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")).unwrap();
    for folder in formats.map(|entry| entry.unwrap().path()) {
        let desk = Desk::new();
        for file in ["scenario.toml", "battle.save", "battle.replay"] {
            fs::copy(folder.join(file), desk.path(file)).unwrap();
        }
        assert_eq!(desk.json("run scenario.toml --until 1")["sides"]["red"]["units"], 7);
        assert_eq!(desk.json("run battle.save --until 0")["seconds"], 90);
        assert!(desk.json("run battle.save --record on")["ending"].is_string());

        // Under later rules its orders may give another battle, but it must be read, and must say so.
        let output = desk.command("replay battle.replay --verify").output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        let excused = errors.contains("under rules version") && errors.contains("differs by");
        assert!(
            output.status.success() || excused,
            "if the rules have changed, raise RULES_VERSION\n{errors}"
        );
    }
}

#[test]
fn a_campaign_goes_on_from_the_progress_of_every_format_that_has_one() {
    let formats = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored")).unwrap();
    let folders = formats.map(|entry| entry.unwrap().path()).filter(|it| !it.ends_with("format-1"));
    for folder in folders {
        let desk = Desk::new();
        for file in ["scenario.toml", "campaign.toml", "progress.campaign"] {
            fs::copy(folder.join(file), desk.path(file)).unwrap();
        }
        // From format 3 the scenarios have a file of their own.
        _ = fs::copy(folder.join("scenarios.campaign"), desk.path("scenarios.campaign"));
        desk.runs("check campaign.toml");
        let battles = &desk.json("campaign campaign.toml --state .")["battles"];
        assert_eq!((&battles[0]["wall_seconds"], &battles[1]["id"]), (&0.0.into(), &"second".into()));
    }
}

#[test]
fn the_results_and_losses_of_every_format_that_has_them_are_reported() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    for folder in fs::read_dir(stored).unwrap().map(|entry| entry.unwrap().path()) {
        if !folder.ends_with("format-1") {
            let desk = Desk::new();
            for file in ["results.csv", "losses.csv"] {
                fs::copy(folder.join(file), desk.path(file)).unwrap();
            }
            let report = desk.json("report results.csv --losses losses.csv");
            assert_eq!(
                (&report["variants"][1]["battles"], &report["battles_with_losses"]),
                (&2.into(), &4.into())
            );
        }
    }
}
