//! A 500-unit battle between two joined AIs, one of them behind a relay on loopback that delays, loses and cuts.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use game::{News, ToHost};
use net::Guest;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

/// Each way.
const DELAY: Duration = Duration::from_millis(200);
const LOSS: f64 = 0.05;
const CUT: std::ops::Range<Duration> = Duration::from_secs(40)..Duration::from_secs(70);

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let start = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_defilade"));
        command.args(arguments.split(' ')).current_dir(folder.path()).stdout(Stdio::piped()).spawn().unwrap()
    };
    let result = |child: Child| -> Value {
        serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
    };
    start("generate --out . --seed 1 --size 512 --units 500").wait().unwrap();
    let local = result(start("run scenario.toml --seed 1 --json"));

    let mut host = start("serve scenario.toml --seed 1 --listen 127.0.0.1:0 --json");
    let mut lines = BufReader::new(host.stdout.take().unwrap()).lines();
    let mut line = || -> Value { lines.next().unwrap().unwrap().parse().unwrap() };
    let invites = line()["invites"].clone();
    let [blue, red] = ["blue", "red"].map(|side| invites[side].as_str().unwrap().to_owned());
    println!("Joining takes {:.2} MB", bytes_to_join(&blue) as f64 / 1e6);

    let (address, began) = (red.parse::<net::Invite>().unwrap().address, Instant::now());
    let (relay, relayed) = relay(address.parse().unwrap());
    let near = start(&format!("join {blue} --ai commander --json"));
    let far = start(&format!("join {} --ai commander --json", red.replace(&address, &relay.to_string())));
    let (near, far, served) = (result(near), result(far), line());
    host.wait().unwrap();
    let seconds = served["seconds"].as_f64().unwrap();
    let each_second = |bytes: f64| bytes / seconds / 1e3;
    println!("{seconds} s of battle in {:.0} s, ending {}", began.elapsed().as_secs_f64(), far["ending"]);
    println!(
        "A clean line gets {:.1} kB a battle second",
        each_second(near["bytes_received"].as_f64().unwrap())
    );
    println!("The bad line is sent {:.1} kB", each_second(relayed.load(Ordering::Relaxed) as f64));
    assert!(began.elapsed() > CUT.end, "the battle ended before the cut did");
    assert_eq!(served["hash"], local["hash"], "the served battle is not the one that `run` gives");
    println!("Its hash is the same as `run` gives");
}

/// Up to the first view.
fn bytes_to_join(invite: &str) -> u64 {
    let mut guest = Guest::new(invite.parse().unwrap(), false);
    loop {
        match guest.poll(Instant::now()).unwrap() {
            Some(News::Welcome(_)) => guest.send(&ToHost::Enter(Default::default())),
            Some(News::View(..)) => return guest.leave(),
            Some(_) => {}
            None => guest.wait(),
        }
    }
}

/// Returns its address, and a count of the bytes that the host sends through it.
fn relay(host: SocketAddr) -> (SocketAddr, Arc<AtomicU64>) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_millis(1))).unwrap();
    let (address, count) = (socket.local_addr().unwrap(), Arc::new(AtomicU64::new(0)));
    let (relayed, began) = (count.clone(), Instant::now());
    thread::spawn(move || {
        let (mut dice, mut guest, mut buffer) = (Xoshiro256PlusPlus::seed_from_u64(1), None, [0; 2048]);
        let mut on_the_way = VecDeque::<(Instant, SocketAddr, Vec<u8>)>::new();
        loop {
            if let Ok((length, from)) = socket.recv_from(&mut buffer) {
                guest = Some(from).filter(|from| *from != host).or(guest);
                relayed.fetch_add(if from == host { length as u64 } else { 0 }, Ordering::Relaxed);
                let is_lost = dice.random_bool(LOSS) || CUT.contains(&began.elapsed());
                let to = if from == host { guest } else { Some(host) }.filter(|_| !is_lost);
                on_the_way.extend(to.map(|to| (Instant::now() + DELAY, to, buffer[..length].to_vec())));
            }
            while let Some((_, to, datagram)) = on_the_way.pop_front_if(|(due, ..)| *due <= Instant::now()) {
                _ = socket.send_to(&datagram, to);
            }
        }
    });
    (address, count)
}
