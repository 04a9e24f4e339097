//! `serve` and `join`, on loopback.

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::Value;

use crate::desk::Desk;

/// It is killed when it is dropped.
pub struct Running(Child, Lines<BufReader<ChildStdout>>);

impl Running {
    pub fn start(desk: &Desk, arguments: &str) -> Running {
        let mut child = desk.command(&format!("{arguments} --json")).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Running(child, lines)
    }

    pub fn line(&mut self) -> Value {
        self.1.next().unwrap().unwrap().parse().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub fn serve(desk: &Desk, options: &str) -> (Running, [String; 2]) {
    let mut host = Running::start(desk, &format!("serve mill.toml --listen 127.0.0.1:0 --seed 3 {options}"));
    let invites = &host.line()["invites"];
    (host, ["blue", "red"].map(|side| invites[side].as_str().unwrap().to_owned()))
}

#[test]
fn a_served_battle_between_two_ais_is_the_one_that_run_gives() {
    let desk = Desk::new();
    let local = desk.json("run mill.toml --seed 3 --ai blue=commander --ai red=commander-hard");
    for options in ["--record r", "--record r --turns 45 --state kept"] {
        let (mut host, [blue, red]) = serve(&desk, options);
        let mut second = Running::start(&desk, &format!("join {red} --ai commander-hard"));
        let first = desk.json(&format!("join {blue} --ai commander"));
        assert_eq!(host.line()["hash"], local["hash"]);
        assert_eq!((&first["winner"], &second.line()["seconds"]), (&local["winner"], &local["seconds"]));
        assert!(first["bytes_received"].as_u64() > Some(10_000));
        assert!(desk.runs("replay r --verify").contains(local["hash"].as_str().unwrap()));
    }
}

#[test]
fn a_wrong_invite_gets_a_plain_message() {
    let desk = Desk::new();
    let (_host, [blue, _]) = serve(&desk, "");
    let altered = |place: usize| {
        let other = if &blue[place..=place] == "0" { "1" } else { "0" };
        format!("join {}{other}{} --ai baseline", &blue[..place], &blue[place + 1..])
    };
    desk.refuses(&altered(blue.len() - 1), "does not know this invite");
    desk.refuses(&altered(blue.len() - 40), "not the one that made this invite");
    desk.refuses(&format!("join {} --ai baseline", &blue[..60]), "cut short");
    desk.refuses(&format!("join {blue} --ai nobody"), "no AI named");
}

#[test]
fn a_state_folder_keeps_its_invites_and_belongs_to_one_host_and_one_battle() {
    let desk = Desk::new();
    let (host, invites) = serve(&desk, "--turns 60 --state kept");
    desk.refuses("serve mill.toml --listen 127.0.0.1:0 --state kept", "another host is using it");
    while !desk.path("kept/progress.match").exists() {
        std::thread::yield_now();
    }
    drop(host);
    desk.refuses(
        "serve river-crossing --listen 127.0.0.1:0 --state kept",
        "holds another run, which differs in the map",
    );
    assert_eq!(serve(&desk, "--state kept").1, invites);
}

#[cfg(unix)]
#[test]
fn a_bot_across_the_network_hears_what_it_would_beside_the_battle() {
    let desk = Desk::new();
    let orders = r#"{"orders": [{"order": "move", "formation": "r1", "waypoints": [{"to": [25, 5]}]}, {"order": "blow", "at": [1, 1]}]}"#;
    let script = format!(
        r#"while read -r line; do printf '%s\n' "$line" >> $1; case $line in *'"turn"'*) echo '{orders}';; esac; done"#
    );
    desk.write("bot.sh", script);
    let local = desk.json("run mill.toml --seed 3 --ai blue=baseline --ai 'red=exec:sh bot.sh near'");
    let (mut host, [blue, red]) = serve(&desk, "");
    let _first = Running::start(&desk, &format!("join {blue} --ai baseline"));
    desk.runs(&format!("join {red} --ai 'exec:sh bot.sh far'"));
    assert_eq!(host.line()["hash"], local["hash"]);
    // One beside the battle is not called on after its last tick, so the two have the same lines.
    assert!(desk.read("far") == desk.read("near"));
}
