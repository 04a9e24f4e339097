//! The balance test: the AIs fight a scenario over and over on another thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use bevy::platform::cell::SyncCell;
use bevy_egui::egui::{self, Context, ProgressBar, Rect, RichText, vec2};
use game::{Game, Seat};
use model::{SideId, Tally};
use scenario::Scenario;
use ui::theme;

const BATTLES: usize = 20;

type BalanceResult = (Option<SideId>, [Tally; 2]);

pub struct BalanceTest {
    scenario: Arc<Scenario>,
    /// Of the draft that it tests. The thread stops when it holds the only reference.
    revision: Arc<u64>,
    incoming: SyncCell<Receiver<BalanceResult>>,
    results: Vec<BalanceResult>,
}

impl BalanceTest {
    pub fn start(context: &Context, scenario: Arc<Scenario>, revision: u64) -> BalanceTest {
        let (sender, incoming) = mpsc::channel();
        let balance = BalanceTest {
            scenario,
            revision: Arc::new(revision),
            incoming: SyncCell::new(incoming),
            results: Vec::new(),
        };
        let (context, scenario, wanted) =
            (context.clone(), balance.scenario.clone(), Arc::downgrade(&balance.revision));
        std::thread::spawn(move || {
            for result in
                (1..=BATTLES as u64).map_while(|seed| fight(&scenario, seed, || wanted.strong_count() > 0))
            {
                // Nobody listens if the test was closed meanwhile.
                let _ = sender.send(result);
                context.request_repaint();
            }
        });
        balance
    }

    /// Shows the results so far in the map's corner. Returns whether it was closed.
    pub fn show(&mut self, context: &Context, map: Rect, revision: u64) -> bool {
        self.results.extend(self.incoming.get().try_iter());
        let fought = self.results.len();
        let wins = |winner| self.results.iter().filter(|result| result.0 == winner).count();
        let contents = |ui: &mut egui::Ui| {
            ui.set_width(250.0);
            ui.label(theme::strong(format!("Balance test: {fought} of {BATTLES} battles"), 14.0));
            ui.add(ProgressBar::new(fought as f32 / BATTLES as f32).desired_height(5.0));
            for side in SideId::BOTH {
                let sum = |figure: fn(&Tally) -> u32| {
                    self.results.iter().map(|result| figure(&result.1[side]) as f32).sum::<f32>()
                };
                let lost = sum(|tally| tally.lost) / sum(|tally| tally.units).max(1.0) * 100.0;
                let text = format!(
                    "{}: {} won, {lost:.0}% of units lost",
                    self.scenario.setting.sides[side].name,
                    wins(Some(side))
                );
                ui.label(RichText::new(text).color(theme::side_colour(side)));
            }
            ui.label(format!("{} drawn", wins(None)));
            if revision != *self.revision {
                ui.label(theme::dim("The scenario has changed since it began."));
            }
            ui.button(if fought < BATTLES { "Stop" } else { "Dismiss" }).clicked()
        };
        let area = egui::Area::new("balance".into()).fixed_pos(map.left_top() + vec2(24.0, 24.0));
        area.show(context, |ui| theme::card().show(ui, contents).inner).inner
    }
}

/// Each side is commanded as the scenario says. One with neither an AI nor written orders is meant
/// for a player, and `commander` takes that seat.
fn fight(scenario: &Arc<Scenario>, seed: u64, wanted: impl Fn() -> bool) -> Option<BalanceResult> {
    let controller = |side: SideId| {
        let is_scripted = scenario
            .formations
            .iter()
            .any(|formation| formation.side == side && !formation.orders.is_empty());
        let name = scenario.setting.sides[side].ai.as_str();
        Seat::named(if name == "none" && !is_scripted { "commander" } else { name }, side, seed).ok()
    };
    let mut game =
        Game::new(scenario.clone(), seed, [controller(SideId::First)?, controller(SideId::Second)?]);
    while wanted() && game.battle().outcome().is_none() {
        game.step();
    }
    Some((game.battle().outcome()?.winner, game.battle().tallies()))
}
