//! Missions: how a group of platoons attacks, defends, delays, screens or supports, and how the other arms serve it.

pub mod arms;
pub mod assault;
pub mod attachments;
pub mod attack;
pub mod axis;
pub mod briefing;
pub mod defence;
pub mod delay;
pub mod front;
pub mod operation;
pub mod screen;
pub mod staff;
pub mod start_line;
pub mod support;
