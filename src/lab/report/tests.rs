use std::fs;

use model::Tally;
use serde_json::json;
use store::{Settings, SideResult, read_sheet};

use super::*;

/// Blue wins eight of seeds 1 to 10, red one, and one is drawn.
fn results() -> Vec<BattleResult> {
    let side = |id: &str, ai: &str, lost: u32, score: u32| SideResult {
        id: id.into(),
        ai: ai.into(),
        tally: Tally { units: 4, lost, exited: 0, score },
        men_lost: 4 * lost,
        first_contact: Some(score).filter(|second| *second > 100),
        losses: [("m1".to_owned(), (lost, 4))].into(),
    };
    let result = |seed: u32| BattleResult {
        scenario: "=a,\"b\".toml".into(),
        name: "<script>Côte 304".into(),
        fingerprint: 0x12e45,
        seed: seed.into(),
        winner: [None, Some(SideId::Second)].get(seed as usize - 1).copied().unwrap_or(Some(SideId::First)),
        seconds: 600,
        sides: [
            side("blue", "commander", 1, seed * 50),
            side("red", "baseline", 3, 50 + 70 * u32::from(seed == 2)),
        ],
        settings: Settings::new(),
        ending: "broken".into(),
        grade: "clear".into(),
        inputs: store::RunIdentity::default().with_value("the map", 1).into(),
        objectives: [("hill".to_owned(), (seed > 3).then_some(SideId::First))].into(),
        hash: Some(seed.into()),
    };
    (1..=10).map(result).collect()
}

fn report_of(results: &[BattleResult]) -> Report {
    Report::of(results, &[], None).unwrap()
}

fn written(folder: &tempfile::TempDir) -> (std::path::PathBuf, String) {
    let path = folder.path().join("results.csv");
    let (mut file, _) = BattleResult::open(&path, &[]).unwrap();
    results().iter().for_each(|result| file.add(result).unwrap());
    let text = fs::read_to_string(&path).unwrap();
    (path, text)
}

#[test]
fn it_counts_wins_and_losses_and_gives_wilsons_interval() {
    let report = json!(report_of(&results()));
    assert_eq!((&report["battles"], &report["draws"]), (&json!(10), &json!(1)));
    assert_eq!(report["wins"], json!({ "blue": 8, "red": 1 }));
    assert_eq!(report["sides"]["red"]["losses"], json!({ "m1": { "units": 40, "lost": 30 } }));
    let interval = |end: usize| report["ais"]["commander"]["interval"][end].as_f64().unwrap();
    assert!((interval(0) - 0.4902).abs() < 1e-4 && (interval(1) - 0.9433).abs() < 1e-4);
}

#[test]
fn the_order_of_rows_and_repeated_rows_change_nothing() {
    let shuffled: Vec<BattleResult> = results().into_iter().rev().chain(results()).collect();
    let forms = |report: Report| (json!(report), report.to_string(), report.html());
    assert_eq!(forms(report_of(&shuffled)), forms(report_of(&results())));
}

#[test]
fn a_side_in_other_letter_case_is_the_same_side() {
    let mut results = results();
    results[4].sides[0].id = "Blue".into();
    assert_eq!(json!(report_of(&results))["wins"], json!({ "blue": 8, "red": 1 }));
}

#[test]
fn a_repeated_battle_counts_once_unless_it_went_otherwise() {
    let mut twice = [results(), results()].concat();
    twice[0].hash = Some(100);
    assert_eq!(report_of(&twice).battles(), 11);
}

#[test]
fn a_name_stays_text_in_the_page_and_in_a_spreadsheet() {
    let page = report_of(&results()).html();
    assert!(page.contains("&lt;script&gt;Côte 304") && !page.contains("<script") && !page.contains("http"));
    assert!(written(&tempfile::tempdir().unwrap()).1.contains("\n\"'=a,"));
}

#[test]
fn a_file_from_windows_or_joined_by_hand_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = written(&folder);
    let header = text.lines().next().unwrap();
    let variants = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        format!("{text}\n,,,\n{header}\n"),
        text.replace(header, &header.to_uppercase()),
        text.trim_end().to_owned(),
        format!("{text},,,\n").replace('\n', "\r"),
    ];
    for variant in variants {
        fs::write(&path, &variant).unwrap();
        assert_eq!(read_sheet::<BattleResult>(&path).unwrap(), (results(), false), "{variant}");
    }
    fs::write(&path, text.replacen(",600,", ",ten,", 2).replacen(",ten,", ",600,", 1)).unwrap();
    assert!(
        format!("{:#}", read_sheet::<BattleResult>(&path).unwrap_err())
            .ends_with("results.csv:3: `seconds` cannot be `ten`")
    );
}

#[test]
fn a_file_cut_at_any_byte_is_mended_by_adding_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = written(&folder);
    for length in 0..text.len().min(700) {
        fs::write(&path, &text.as_bytes()[..length]).unwrap();
        let (mut file, rows) = BattleResult::open(&path, &[]).unwrap();
        results()[rows.len()..].iter().for_each(|result| file.add(result).unwrap());
        assert_eq!(fs::read_to_string(&path).unwrap(), text, "cut at {length}");
    }
}

#[test]
fn a_file_that_a_spreadsheet_has_saved_again_gives_the_same_report() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = written(&folder);
    let saved = text.replace("\"'=a,\"\"b\"\".toml\"", "a.toml").replace(',', ";");
    fs::write(&path, saved.replace("0000000000000007", "7").replace("0000000000000008", "8,00E+00")).unwrap();
    let again = read_sheet::<BattleResult>(&path).unwrap().0;
    assert_eq!(json!(report_of(&again)), json!(report_of(&results())));
    assert_eq!(report_of(&[again, results()].concat()).battles(), 10);
}

/// Blue wins the seeds up to `10 × odds`, and ten more with sights.
fn experiment(seeds: u64) -> Vec<BattleResult> {
    let variants = [1, 2, 10].into_iter().flat_map(|odds| [(odds, false), (odds, true)]);
    let battle = |(odds, sights): (u64, bool), seed: u64| BattleResult {
        settings: [("odds".into(), odds.to_string()), ("sights".into(), sights.to_string())].into(),
        fingerprint: odds * 2 + u64::from(sights),
        seed,
        winner: Some(SideId::BOTH[usize::from(seed > 10 * (odds + u64::from(sights)))]),
        ..results().remove(0)
    };
    variants.flat_map(|variant| (1..=seeds).map(move |seed| battle(variant, seed))).collect()
}

#[test]
fn variants_are_told_apart_compared_on_their_seeds_and_drawn_as_curves() {
    let report = json!(report_of(&experiment(50)));
    assert_eq!(report["variants"][5]["settings"], json!({ "odds": "10", "sights": "true" }));
    assert_eq!(
        (&report["variants"][2]["battles"], &report["variants"][2]["wins"]["red"]),
        (&json!(50), &json!(30))
    );
    let sights = &report["differences"][2];
    assert_eq!(
        (&sights["to"], &sights["pairs"], &sights["clear"]),
        (&json!("true"), &json!(150), &json!(true))
    );
    assert!((sights["difference"].as_f64().unwrap() - 20.0 / 150.0).abs() < 1e-9);
    assert_eq!(report["variants"][1]["against_first"]["difference"], 0.2);
    // Half way from 40% at 2 to 100% at 10 would be 70%.
    assert!((report["curves"][0]["even_at"].as_f64().unwrap() - (2.0 + 8.0 / 6.0)).abs() < 1e-9);
    let red = json!(Report::of(&experiment(50), &[], Some("RED")).unwrap());
    assert_eq!(red["variants"][1]["against_first"]["difference"], -0.2);
}

#[test]
fn a_few_battles_are_too_few_to_tell_and_a_strange_side_is_refused() {
    assert!(report_of(&experiment(11)).to_string().contains("too few battles to tell"));
    let error = Report::of(&results(), &[], Some("green")).err().unwrap();
    assert!(error.to_string().contains("no side `green`"));
}
