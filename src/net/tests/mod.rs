//! A host and its guests in one thread, with a clock that the test moves.

mod faults;
mod hosting;
mod playing;

use std::sync::Arc;
use std::time::{Duration, Instant};

use game::*;
use model::{
    ForceId, FormationId, Order, Recipient, Refusal, SideId, SideView, Task, Tick, Viewer, Waypoint,
};
use nav::PathMode;
use terrain::Cell;

use crate::guest::mirror::Mirror;
use crate::reception::Reception;
use crate::wire::{self, MAX_TO_GUEST};
use crate::*;

const MILL: &str = include_str!("../../../tests/stored/format-1/scenario.toml");
const BLUE: SideId = SideId::First;
const RED: SideId = SideId::Second;

fn game(text: &str) -> Game {
    Game::new(Arc::new(scenario::from_text(text).unwrap()), 5, SideId::BOTH.map(Seat::person))
}

fn options(turn_seconds: Option<u32>) -> HostOptions {
    HostOptions { turn_seconds, stand_in_after: None, keeps_seed: true }
}

fn march(side: SideId, formation: usize, x: u16, y: u16) -> ToHost {
    let waypoints = vec![Waypoint::new(Cell::new(x, y), PathMode::Quickest, Task::Move)];
    ToHost::Requests(vec![Order::Move {
        who: Recipient::Formation(FormationId::new(side, formation)),
        waypoints,
    }])
}

/// A guest that keeps all that it is sent.
struct Client {
    line: MessageLine,
    mirror: Mirror,
    heard: Vec<Vec<u8>>,
    views: Vec<Arc<SideView>>,
    status: MatchStatus,
    answers: Vec<Result<(), Refusal>>,
    news: Vec<News>,
    error: Option<GuestError>,
}

struct Table {
    host: Host,
    keys: Keys,
    reception: Reception,
    clients: [Option<Client>; 2],
    now: Instant,
}

impl Table {
    fn of(host: Host) -> Table {
        let keys = Keys::fresh().unwrap();
        let reception = Reception::new(host.handle(), &keys);
        Table { host, keys, reception, clients: [None, None], now: Instant::now() }
    }

    /// With both players past the lobby.
    fn new(text: &str, turn_seconds: Option<u32>) -> Table {
        let mut table = Table::of(Host::for_two(game(text), options(turn_seconds)));
        SideId::BOTH.into_iter().for_each(|side| table.enter(side));
        table
    }

    fn call(&self, hello: &impl serde::Serialize) -> Client {
        let [line, far] = MessageLine::with_room(Default::default(), 2048);
        self.reception.admit(&wire::encode(hello), far, self.now);
        let (heard, views, answers, news) = Default::default();
        Client {
            line,
            mirror: Mirror::default(),
            heard,
            views,
            status: Default::default(),
            answers,
            news,
            error: None,
        }
    }

    fn hello(&self, side: SideId) -> Hello {
        Hello {
            version: version(),
            secret: self.keys.secrets[side],
            caller: secret_seed(),
            is_program: false,
        }
    }

    fn join(&mut self, side: SideId) {
        self.clients[side] = Some(self.call(&self.hello(side)));
        self.run(0.1);
    }

    fn enter(&mut self, side: SideId) {
        self.join(side);
        self.send(side, ToHost::Enter(Default::default()));
    }

    fn leave(&mut self, side: SideId) {
        self.clients[side] = None;
        self.run(0.1);
    }

    fn client(&self, side: SideId) -> &Client {
        self.clients[side].as_ref().unwrap()
    }

    fn send(&mut self, side: SideId, message: ToHost) {
        self.client(side).line.send(wire::encode(&message)).unwrap();
        self.run(0.01);
    }

    fn end_turn(&mut self, side: SideId) {
        self.send(side, ToHost::Ready(self.tick(), true));
    }

    fn tick(&self) -> Tick {
        self.host.game().battle().tick()
    }

    /// For so many real seconds, in a hundredth at a time.
    fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds * 100.0).round() as u32 {
            self.now += Duration::from_millis(10);
            // Searches take real time, which this clock knows nothing of.
            let began = Instant::now();
            while !self.host.game().battle().ready() {
                assert!(began.elapsed() < Duration::from_secs(60), "a search never ended");
                std::thread::yield_now();
            }
            self.host.poll(self.now).unwrap();
            self.clients.iter_mut().flatten().for_each(Client::read);
        }
    }
}

impl Client {
    fn read(&mut self) {
        while let Ok(Some(message)) = self.line.receive() {
            match self.mirror.take(&message) {
                Ok(Some(News::View(view, _))) => {
                    _ = self.line.send(wire::encode(&ToHost::Seen(view.tick)));
                    self.views.push(view);
                }
                Ok(Some(News::Status(status))) => self.status = status,
                Ok(Some(News::Answers(answers))) => self.answers.extend(answers),
                Ok(news) => self.news.extend(news),
                Err(error) => self.error = Some(error),
            }
            self.heard.push(message);
        }
    }

    fn view(&self) -> &SideView {
        self.views.last().unwrap()
    }

    fn replay(&self) -> &store::Replay {
        self.news
            .iter()
            .find_map(|news| if let News::End(replay) = news { Some(replay) } else { None })
            .unwrap()
    }
}
