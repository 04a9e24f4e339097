//! What the migrations make of a save whose scenario lists the sides mixed, and has secret objectives.
//!
//! Format 2 wrote it by `defilade run mixed.toml --until 90 --record R --save mixed.save`.

use std::path::Path;

use model::ForceId;

use super::*;

fn mixed(file: &str) -> String {
    format!("{}/../../tests/stored-mixed/{file}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn every_id_of_an_old_save_names_what_it_did() {
    let (game, fresh) =
        (Game::load(Path::new(&mixed("mixed.save"))).unwrap(), Game::open(&mixed("mixed.toml")).unwrap());
    let (old, new) = (game.battle().scenario(), fresh.battle().scenario());
    // Types and weapons have other numbers in other releases.
    let named = |scenario: &scenario::Scenario| {
        let (mut formations, mut support) = (scenario.formations.clone(), scenario.support.clone());
        let (rules, now) = (&scenario.setting.rules, &new.setting.rules);
        for kind in formations.iter_mut().flat_map(|formation| &mut formation.units) {
            *kind = now.type_id(&rules[*kind].id).unwrap();
        }
        for battery in support.iter_mut() {
            battery.weapon = now.weapon_id(&rules[battery.weapon].id).unwrap();
        }
        (formations, support, scenario.triggers.clone())
    };
    assert_eq!(named(old), named(new));
    let replay = game.replay().unwrap();
    for side in SideId::BOTH {
        let (viewer, now) = (Viewer::Side(side), game.view(Viewer::Side(side)));
        let filmed = replay.situation(viewer, Tick(89));
        assert_eq!((filmed.units.len(), &filmed.holders), (now.units.len(), &now.holders));
        for (then, now) in filmed.units.iter().zip(&now.units) {
            assert_eq!(
                (then.id, then.platoon, then.kind, then.id.side()),
                (now.id, now.platoon, now.kind, side)
            );
            assert!(then.at.distance(now.at).0 < 20.0, "{:?} has jumped", now.id);
        }
        assert!(now.marches.iter().all(|march| march.formation.side() == side));
    }
    let kinds = old.units();
    assert!(!replay.losses().is_empty());
    assert!(replay.losses().iter().all(|loss| kinds[loss.unit.unwrap()].1 == loss.kind));
    assert_eq!(
        SideId::BOTH.map(|side| game.seat(side).commander().map_or("a person", |it| it.name()).to_owned()),
        ["commander", "baseline"]
    );
    assert!(until(game, u32::MAX).battle().broken_invariant().is_none());
}
