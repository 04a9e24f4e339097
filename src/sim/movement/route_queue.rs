//! Route searches on the async task pool, delivered at ticks fixed by counts and never by the clock.

use std::sync::{Arc, Condvar, Mutex, OnceLock};

use bevy_ecs::prelude::*;
use bevy_tasks::{AsyncComputeTaskPool, TaskPoolBuilder};
use model::march::FoundRoute;
use model::{SideId, Tick, UnitId};
use nav::cores;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use terrain::Point;

use super::MarchId;

/// Searches delivered to one side in one tick: enough for an order to a whole brigade.
const PER_TICK: usize = 128;
/// The length of queue from which replanning waits.
const BUSY: usize = 8;

/// Sizes the pool that searches run on. Only the first call, before any search, counts.
pub fn set_threads(threads: usize) {
    AsyncComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads.max(1)).build());
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Client {
    March(MarchId),
    Errand(UnitId),
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub struct RouteQueue {
    /// Each side has its own queue, so that it cannot feel the enemy's traffic.
    queues: [Vec<RouteRequest>; 2],
    #[serde(skip)]
    gate: SearchGate,
}

#[derive(Clone, Serialize, Deserialize)]
struct RouteRequest {
    client: Client,
    due: Tick,
    search: Search,
}

impl RouteQueue {
    /// Starts a search, in place of any earlier one for the same client.
    pub fn request(
        &mut self,
        side: SideId,
        client: Client,
        now: Tick,
        job: impl Fn() -> FoundRoute + Send + Sync + 'static,
    ) {
        self.cancel(side, client);
        let gate = self.gate.clone();
        let search = Search::start(move || {
            gate.wait();
            job()
        });
        let queue = &mut self.queues[side];
        queue.push(RouteRequest { client, due: now + 1 + (queue.len() / PER_TICK) as u32, search });
    }

    /// Replanning waits for this, which keeps it from ever holding up a new order by more than a tick.
    pub fn has_room(&self, side: SideId) -> bool {
        self.queues[side].len() < BUSY
    }

    pub fn cancel(&mut self, side: SideId, client: Client) {
        self.queues[side].retain(|request| request.client != client);
    }

    /// The plans that are due, in the order in which they were asked for. It waits for late ones.
    pub fn collect(&mut self, side: SideId, now: Tick) -> Vec<(Client, FoundRoute)> {
        let due: Vec<RouteRequest> = self.queues[side].extract_if(.., |request| request.due <= now).collect();
        // The pool works from the front, so this thread helps from the back.
        due.iter().rev().for_each(|request| _ = request.search.wait());
        due.into_iter().map(|request| (request.client, request.search.wait().clone())).collect()
    }

    pub fn ready_for(&self, tick: Tick) -> bool {
        self.queues
            .iter()
            .flatten()
            .all(|request| request.due > tick || request.search.0.plan.get().is_some())
    }

    /// Whether the stored plans can be followed.
    pub fn is_sound(&self, on_map: impl Fn(Point) -> bool) -> bool {
        let mut legs = self.queues.iter().flatten().flat_map(|request| &request.search.wait().legs);
        legs.all(|leg| !leg.points.is_empty() && leg.points.iter().all(|point| on_map(*point)))
    }

    pub fn pending(&self, side: SideId) -> usize {
        self.queues[side].len()
    }

    pub fn gate(&self) -> SearchGate {
        self.gate.clone()
    }
}

/// A plan that is being made. It depends only on its snapshot, so a save can store the result in its place.
#[derive(Clone)]
struct Search(Arc<Work>);

struct Work {
    job: Box<dyn Fn() -> FoundRoute + Send + Sync>,
    plan: OnceLock<FoundRoute>,
}

impl Search {
    fn start(job: impl Fn() -> FoundRoute + Send + Sync + 'static) -> Search {
        let search = Search(Arc::new(Work { job: Box::new(job), plan: OnceLock::new() }));
        if cores::may_share() {
            let wanted = Arc::downgrade(&search.0);
            let pool = AsyncComputeTaskPool::get_or_init(Default::default);
            pool.spawn(async move { _ = wanted.upgrade().map(Search).as_ref().map(Search::wait) }).detach();
        }
        search
    }

    fn wait(&self) -> &FoundRoute {
        self.0.plan.get_or_init(&self.0.job)
    }
}

impl Serialize for Search {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.wait().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Search {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Search, D::Error> {
        let plan = OnceLock::from(FoundRoute::deserialize(deserializer)?);
        Ok(Search(Arc::new(Work { job: Box::new(FoundRoute::default), plan })))
    }
}

/// Holds back a battle's searches, to show that nothing but the battle clock waits for them.
#[derive(Clone, Default)]
pub struct SearchGate(Arc<(Mutex<bool>, Condvar)>);

impl SearchGate {
    pub fn hold(&self) {
        *self.0.0.lock().expect("nothing panics while holding the gate") = true;
    }

    pub fn release(&self) {
        *self.0.0.lock().expect("nothing panics while holding the gate") = false;
        self.0.1.notify_all();
    }

    fn wait(&self) {
        let held = self.0.0.lock().expect("nothing panics while holding the gate");
        drop(self.0.1.wait_while(held, |held| *held));
    }
}
