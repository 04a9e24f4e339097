//! A screen: a line of hidden posts across the enemy's way to a place, each of which gives way when he comes near.

use model::plan::{Duty, Stage};
use terrain::Metres;

use super::operation::Operation;
use crate::estimate::force::Platoon;
use crate::estimate::turn::{Turn, step};
use crate::ground::study::GroundStudy;
use crate::tasks::post::Post;

/// The posts stand this far apart, and each is looked for within this.
const APART: f32 = 800.0;
const ROOM: Metres = Metres(400.0);
/// A post falls back so far from an enemy who is this near.
const TOO_NEAR: Metres = Metres(900.0);
const ONE_BOUND: f32 = 1000.0;

pub fn conduct(turn: &Turn, operation: &mut Operation, platoons: &[&Platoon]) {
    if operation.stage == Stage::Received {
        operation.enter(turn, Stage::Covering);
    }
    let (centre, front) = (operation.place.centre(), operation.place.front());
    let mut abreast = platoons.to_vec();
    abreast.sort_by(|a, b| a.at.dot(front.right()).total_cmp(&b.at.dot(front.right())));
    for (rank, platoon) in abreast.iter().enumerate() {
        let pressing = |post: &Post| {
            turn.intel.near(post.at.centre(), TOO_NEAR).find(|enemy| enemy.in_sight).map(|enemy| enemy.at)
        };
        let (near, front) =
            match operation.posts.get(&platoon.id).map(|post| (post.at.centre(), pressing(post))) {
                None => (
                    step(centre, front.right(), APART * (rank as f32 - (abreast.len() - 1) as f32 / 2.0)),
                    front,
                ),
                Some((at, Some(enemy))) => {
                    (step(at, (at - enemy).direction(), ONE_BOUND), (enemy - at).direction())
                }
                Some(_) => continue,
            };
        let aims = [-40.0, -15.0, 15.0, 40.0].into_iter().flat_map(|turned| {
            [900.0, 1800.0].map(|metres| step(near, front.bearing().turned(turned).direction(), metres))
        });
        let mut study =
            GroundStudy::new(turn.view, turn.view.setting.map.clamp(near), ROOM, &Vec::from_iter(aims));
        let spot = study.take(platoon, |study, spot| {
            2.0 * study.exposure(spot).sqrt() + spot.shelter + 0.5 * spot.backed()
        });
        let at = spot.map_or(platoon.at.cell(), |spot| spot.at);
        let post = Post::new(
            Duty::Scout,
            at,
            step(at.centre(), front, 1200.0),
            "watches, and gives way if the enemy comes near",
        );
        operation.posts.insert(platoon.id, post);
    }
}
