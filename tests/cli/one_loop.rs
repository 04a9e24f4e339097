//! One battle, however it is played, has one hash.

use std::sync::Arc;
use std::time::{Duration, Instant};

use game::{Game, Host, HostCommand, Joiner, Link, LinkClosed, News, Role, Seat, ToHost};
use model::{FormationId, Order, Recipient, SideId, Tick, Viewer};

use crate::desk::Desk;
use crate::network::{Running, serve};

/// Blue halts `a1`, which has written orders, at ten seconds. The commander has red.
const BOT: &str = r#"
while read -r line; do case "$line" in
    *'"message":"turn"'*'"t":10,'*) echo '{"orders": [{"order": "halt", "formation": "a1"}]}';;
    *'"message":"turn"'*) echo '{"orders": []}';;
esac; done"#;

const AGENT: &str = r#"
import gymnasium, defilade
env = gymnasium.make("defilade/Skirmish-v0", scenario="mill.toml", opponent="commander")
_, info = env.reset(options={"battle_seed": 3})
while "winner" not in info:
    info = env.step([int(info["seconds"] == 10), 0])[4]
env.unwrapped.save_replay("python.replay")
"#;

struct Person(Vec<ToHost>);

impl Link for Person {
    fn receive(&mut self, _: Instant) -> Result<Option<ToHost>, LinkClosed> {
        Ok(self.0.pop())
    }

    fn send(&mut self, news: News) -> Result<(), LinkClosed> {
        if let News::View(view, _) = news {
            self.0.push(ToHost::Seen(view.tick));
            if view.tick == Tick(10) && view.marches.iter().any(|march| march.formation == FormationId(1)) {
                let halt = Order::Halt { who: Recipient::Formation(FormationId(1)) };
                self.0.push(ToHost::Requests(vec![halt]));
            }
        }
        Ok(())
    }
}

fn alone(desk: &Desk) -> String {
    let scenario = Arc::new(scenario::load(desk.path("mill.toml").to_str().unwrap()).unwrap());
    let seats = [Seat::person(SideId::First), Seat::named("commander", SideId::Second, 3).unwrap()];
    let mut host = Host::alone(Game::new(scenario, 3, seats));
    let (viewer, link) = (Viewer::Side(SideId::First), Box::new(Person(vec![ToHost::Speed(60)])));
    host.handle().send(HostCommand::Join(Joiner { viewer, caller: 0, role: Role::Local, link }));
    let (began, mut now) = (Instant::now(), Instant::now());
    while host.replay().is_none() {
        assert!(began.elapsed() < Duration::from_secs(60), "the battle stands still");
        now += host.poll(now).unwrap();
    }
    format!("{:016x}", host.game().battle().hash())
}

fn hashes(desk: &Desk) -> Vec<String> {
    desk.write("bot.sh", BOT);
    let headless = desk.json("run mill.toml --seed 3 --ai 'blue=exec:sh bot.sh' --ai red=commander");
    assert_ne!(
        headless["hash"],
        desk.json("run mill.toml --seed 3 --ai blue=none --ai red=commander")["hash"]
    );
    let (mut host, [blue, red]) = serve(desk, "");
    let _red = Running::start(desk, &format!("join {red} --ai commander"));
    desk.runs(&format!("join {blue} --ai 'exec:sh bot.sh'"));
    let [headless, hosted] = [headless, host.line()].map(|it| it["hash"].as_str().unwrap().to_owned());
    vec![alone(desk), hosted, headless]
}

#[test]
#[cfg(unix)]
fn a_battle_is_the_same_alone_hosted_and_headless() {
    let hashes = hashes(&Desk::new());
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:?}");
}

#[test]
#[ignore = "needs the Python package"]
fn a_battle_is_the_same_alone_hosted_headless_and_from_python() {
    let desk = Desk::new();
    let python =
        std::env::var("DEFILADE_PYTHON").expect("DEFILADE_PYTHON names a Python that has the package");
    let output = desk.program(&python).args(["-c", AGENT]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let hash = store::Replay::open(&desk.path("python.replay")).unwrap().hash();
    assert_eq!(hashes(&desk), vec![format!("{hash:016x}"); 3]);
}
