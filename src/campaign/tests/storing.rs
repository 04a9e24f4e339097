//! A campaign's progress on the disk.

use std::fs;

use rand::RngExt;
use store::{FileKind, Packed, envelope};

use super::*;
use crate::ProgressFolder;

fn begun() -> (tempfile::TempDir, ProgressFolder, Campaign) {
    let home = tempfile::tempdir().unwrap();
    let folder = ProgressFolder(home.path().join("run"));
    let campaign = Campaign::written(plan(&[clash(), clash(), clash()], relief(40)), 7, None);
    folder.write(&campaign).unwrap();
    (home, folder, campaign)
}

#[test]
fn a_campaign_goes_the_same_way_wherever_it_is_stopped_and_resumed() {
    let (_, _, mut whole) = begun();
    (0..3).for_each(|_| fight(&mut whole, |_| ()));
    fuzz::rounds(3, |dice, _| {
        let (_home, folder, mut campaign) = begun();
        while !campaign.is_over() {
            let mut game = folder.resume(&campaign, None).unwrap();
            (0..dice.random_range(1..150)).for_each(|_| game.step());
            game.save(&folder.battle_save(campaign.history().len())).unwrap();
            if game.battle().outcome().is_some() && dice.random_bool(0.7) {
                campaign.conclude(game.battle()).unwrap();
                folder.write(&campaign).unwrap();
            }
            campaign = folder.read().unwrap();
        }
        assert_eq!(campaign.history(), whole.history());
    });
}

#[test]
fn a_damaged_file_is_refused_and_never_replaces_the_last_good_one() {
    let (_home, folder, mut campaign) = begun();
    fight(&mut campaign, |_| ());
    folder.write(&campaign).unwrap();
    let bytes = fs::read(folder.file()).unwrap();
    fs::write(folder.file(), &bytes[..bytes.len() / 2]).unwrap();
    assert!(folder.read().err().unwrap().to_string().ends_with("progress.campaign: the file is cut short"));
    folder.write(&folder.read_last_good().unwrap()).unwrap();
    assert!(folder.read().is_ok() && folder.read_last_good().unwrap().history().is_empty());
}

#[test]
fn a_save_of_another_battle_is_refused() {
    let (_home, folder, mut campaign) = begun();
    campaign.game().unwrap().save(&folder.battle_save(0)).unwrap();
    lose(campaign.force_mut(BLUE), 0, 0..1);
    assert!(
        folder.resume(&campaign, None).err().unwrap().to_string().contains("not this campaign's next battle")
    );
}

#[test]
fn mutated_progress_files_never_panic() {
    let (_home, folder, mut campaign) = begun();
    fight(&mut campaign, |_| ());
    let plain = Packed::of(&campaign).inflate().unwrap();
    let mut read = 0;
    fuzz::rounds(200, |dice, _| {
        let mut bytes = plain.clone();
        // The rosters and the history come last, after the scenarios.
        let at = bytes.len() - dice.random_range(1..12_000);
        bytes[at] = dice.random_range(0..128);
        fs::write(folder.file(), envelope::seal(FileKind::Campaign, &Packed::deflate(&bytes))).unwrap();
        let Ok(mut campaign) = folder.read() else { return };
        campaign.force_mut(BLUE).spend_the_store();
        if let Ok(mut game) = campaign.game() {
            game.order(RED, model::Order::BreakOff).unwrap();
            game.step();
            campaign.conclude(game.battle()).unwrap();
            read += 1;
        }
    });
    assert!(read > 10, "{read}");
}
