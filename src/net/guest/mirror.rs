//! A guest's copy of its side's view. Nothing from the host gets past here unchecked.

use std::collections::BTreeSet;
use std::sync::Arc;

use game::{CHAT_KEPT, ChatLine, MAX_TURN, News, Opening, Welcome, plain};
use model::{MAX_NUMBER, Setting, SideId, SideView, Situation, ViewExtras, Viewer, closed_by, obstacle_map};
use nav::{Mark, NavMap};
use scenario::MAX_UNITS;
use store::{Bounds, Fault, ForceCounts, Keyframe, Replay, envelope};
use terrain::Cell;

use super::GuestError;
use crate::wire::{self, MAX_TO_GUEST};
use crate::{ToGuest, ViewChange};

/// Several times what the largest battle has.
const MAX_VIEW_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct Mirror {
    welcome: Option<Arc<Welcome>>,
    /// Of an earlier connection. Its tables and its pictures serve again if the setting is the same.
    earlier: Option<Arc<Setting>>,
    battle: Option<MirroredBattle>,
    replay: Vec<u8>,
}

struct MirroredBattle {
    bounds: Bounds,
    counts: ForceCounts,
    scene: Keyframe,
    view: Option<Arc<SideView>>,
    extras: Arc<ViewExtras>,
}

impl Mirror {
    pub fn start_over(self) -> Mirror {
        let earlier = self.welcome.map(|welcome| welcome.setting.clone()).or(self.earlier);
        Mirror { earlier, ..Mirror::default() }
    }

    pub fn take(&mut self, message: &[u8]) -> Result<Option<News>, GuestError> {
        match wire::decode(message, MAX_TO_GUEST).map_err(GuestError::Unsound)? {
            ToGuest::Rejected(rejection) => Err(rejection.into()),
            message => self.check(message).map_err(|fault| GuestError::Unsound(wire::describe(fault))),
        }
    }

    fn check(&mut self, message: ToGuest) -> Result<Option<News>, Fault> {
        let out_of_turn = || Fault::damaged("it came out of turn");
        Ok(Some(match (message, &self.welcome, &mut self.battle) {
            (ToGuest::News(News::Welcome(welcome)), _, None) => News::Welcome(self.welcome(&welcome)?),
            (_, None, _) => return Err(out_of_turn()),
            (ToGuest::News(News::PurchaseRefused(why)), ..) => News::PurchaseRefused(plain(&why)),
            (ToGuest::News(News::Status(status)), ..) => News::Status(status),
            (ToGuest::News(News::Chat(line)), ..) => News::Chat(plain_line(&line)),
            (ToGuest::News(News::Begin(opening)), Some(welcome), None) => {
                self.battle = Some(MirroredBattle::open(welcome, &opening)?);
                News::Begin(opening)
            }
            (ToGuest::View(change), Some(welcome), Some(battle)) => {
                News::View(battle.follow(welcome, *change)?, battle.extras.clone())
            }
            (_, _, None | Some(MirroredBattle { view: None, .. })) => return Err(out_of_turn()),
            (ToGuest::News(news @ (News::Answers(_) | News::YourTurn(_))), ..) => news,
            (ToGuest::ReplayPart(part), ..)
                if self.replay.len() + part.len() > envelope::MAX_BYTES as usize =>
            {
                return Err(Fault::TooLarge);
            }
            (ToGuest::ReplayPart(part), ..) => {
                self.replay.extend(part);
                return Ok(None);
            }
            (ToGuest::End, ..) => News::End(Arc::new(Replay::from_bytes(&std::mem::take(&mut self.replay))?)),
            (ToGuest::Rejected(_) | ToGuest::News(_), ..) => return Err(out_of_turn()),
        }))
    }

    fn welcome(&mut self, sent: &Welcome) -> Result<Arc<Welcome>, Fault> {
        store::check_setting(&sent.setting)?;
        sent.terms.as_ref().map(|terms| terms.generator()).transpose().map_err(Fault::Damaged)?;
        require(
            sent.turn_seconds.is_none_or(|seconds| (1..=MAX_TURN).contains(&seconds)),
            "a turn is too long",
        )?;
        let is_same = |earlier: &Arc<Setting>| wire::encode(earlier) == wire::encode(&sent.setting);
        let welcome = Welcome {
            setting: self.earlier.take().filter(is_same).unwrap_or_else(|| sent.setting.clone()),
            terms: sent.terms.clone(),
            chat: sent.chat.iter().take(CHAT_KEPT).map(plain_line).collect(),
            ..*sent
        };
        Ok(self.welcome.insert(Arc::new(welcome)).clone())
    }
}

impl MirroredBattle {
    fn open(Welcome { setting, side, .. }: &Welcome, opening: &Opening) -> Result<MirroredBattle, Fault> {
        let (units, formations) = (opening.units, opening.formations);
        require(
            units <= MAX_UNITS && opening.support.len().max(formations) <= MAX_NUMBER,
            "it has too many units",
        )?;
        let counts = ForceCounts { units, formations, support: opening.support.len() };
        let bounds = Bounds::of_setting(
            setting,
            SideId::BOTH.map(|it| if it == *side { counts } else { ForceCounts::default() }),
        );
        bounds.audit(&opening.history)?;
        Ok(MirroredBattle { bounds, counts, scene: Keyframe::exact(), view: None, extras: Arc::default() })
    }

    fn follow(&mut self, welcome: &Welcome, change: ViewChange) -> Result<Arc<SideView>, Fault> {
        self.bounds.audit(&change)?;
        let (ViewChange { tick, frame, events, extras }, setting) = (change, &welcome.setting);
        let follows = self.view.as_ref().is_none_or(|last| (last.tick..=last.tick + 1).contains(&tick));
        require(follows && tick <= self.bounds.end, "its time does not follow")?;
        self.scene.follow(&frame)?;
        require(self.scene.is_coherent(setting.objectives.len()), "a view contradicts itself")?;
        let mut situation = Situation { events, ..self.scene.situation(Viewer::Side(welcome.side), tick) };
        require(self.bounds.audit(&situation)? <= MAX_VIEW_BYTES, "a view is too large")?;
        let is_whole = situation.units.len() == self.counts.units
            && situation.formations.len() == self.counts.formations
            && situation.units.iter().all(|unit| unit.side == welcome.side)
            && situation.formations.iter().all(|formation| formation.side == welcome.side);
        require(is_whole, "a view has other forces than this side's")?;
        situation.keep_on(&setting.map);
        let view = match &self.view {
            Some(last) => {
                let nav = redrawn(last, &mut situation);
                SideView::new(setting.clone(), nav, situation, last.danger_cache.clone())
            }
            None => SideView::recalled(setting.clone(), situation),
        };
        self.extras = extras.unwrap_or(self.extras.clone());
        Ok(self.view.insert(Arc::new(view)).clone())
    }
}

/// The last obstacle map with what has changed, so that whatever has been worked out on it is kept.
fn redrawn(last: &SideView, now: &mut Situation) -> NavMap {
    let closed = |situation: &Situation| -> BTreeSet<Cell> {
        situation.contacts.iter().filter_map(|contact| closed_by(&last.setting.rules, contact)).collect()
    };
    let (before, after) = (closed(last), closed(now));
    let mut nav = if now.marks == last.marks && now.wrecks.starts_with(&last.wrecks) {
        now.marks = last.marks.clone();
        last.nav.clone()
    } else {
        obstacle_map(&last.setting, &now.marks, &now.wrecks[..now.wrecks.len().min(last.wrecks.len())])
    };
    for wreck in now.wrecks.iter().skip(last.wrecks.len()).filter(|it| !last.setting.rules[it.kind].on_foot())
    {
        nav.set_mark(wreck.at.cell(), Mark::Wreck, true);
    }
    before.union(&after).for_each(|cell| nav.set_mark(*cell, Mark::Enemy, after.contains(cell)));
    nav
}

fn plain_line(line: &ChatLine) -> ChatLine {
    ChatLine { side: line.side, text: plain(&line.text) }
}

fn require(holds: bool, otherwise: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::damaged(otherwise)) }
}
