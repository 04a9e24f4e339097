//! The real window on a display of its own, read and worked as a player does: by its text, mouse and keys.
//!
//! Needs `Xvfb`, `xdotool` and a Vulkan driver. Every step waits for what the screen shows.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde::Deserialize;

/// Software rendering on a busy machine is slow.
const PATIENCE: Duration = Duration::from_secs(180);

pub type Pixel = [f32; 2];

#[derive(Default, Deserialize)]
pub struct Frame {
    frame: u64,
    pub texts: Vec<Text>,
}

#[derive(Deserialize)]
pub struct Text {
    pub text: String,
    pub at: Pixel,
}

impl Frame {
    /// The topmost text that is exactly `wanted`, or else the topmost that contains it.
    pub fn find(&self, wanted: &str) -> Option<&Text> {
        let texts = || self.texts.iter().rev();
        texts().find(|text| text.text == wanted).or_else(|| texts().find(|text| text.text.contains(wanted)))
    }
}

/// A process that ends with the test, however the test ends.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    game: Running,
    _server: Running,
    display: String,
    home: PathBuf,
}

impl Screen {
    /// Runs `defilade ARGS` in `home`, with its user folder at `home/home`, and waits for a first frame.
    pub fn open(home: &Path, args: &[&str]) -> Screen {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Running)
            .expect("Xvfb is installed");
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        let _ = fs::remove_file(home.join("probe.json"));
        let game = Command::new(env!("CARGO_BIN_EXE_defilade"))
            .args(args)
            .current_dir(home)
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .env("DEFILADE_HOME", home.join("home"))
            .env("XDG_RUNTIME_DIR", home)
            .env("DEFILADE_PROBE", home.join("probe.json"))
            .stderr(File::create(home.join("stderr.txt")).unwrap())
            .spawn()
            .map(Running)
            .unwrap();
        let mut screen = Screen { game, _server: server, display, home: home.into() };
        screen.wait_until("a first frame", |frame| (!frame.texts.is_empty()).then_some(()));
        // With no window manager, nothing else gives the window the keyboard.
        screen.xdotool(&["search", "--sync", "--name", "Defilade", "windowfocus"]);
        screen.settle();
        screen
    }

    pub fn frame(&self) -> Frame {
        let text = fs::read_to_string(self.home.join("probe.json"));
        text.map(|text| serde_json::from_str(&text).unwrap()).unwrap_or_default()
    }

    pub fn wait_until<T>(&mut self, what: &str, mut found: impl FnMut(&Frame) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let frame = self.frame();
            if let Some(value) = found(&frame) {
                return value;
            }
            if start.elapsed() > PATIENCE || self.game.0.try_wait().unwrap().is_some() {
                let shown: Vec<&str> = frame.texts.iter().map(|text| text.text.as_str()).collect();
                let errors = fs::read_to_string(self.home.join("stderr.txt")).unwrap();
                panic!("gave up waiting for {what}\nthe screen shows {shown:?}\n{errors}");
            }
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    /// Waits until some text contains `wanted`, and returns all of that text.
    pub fn wait_for(&mut self, wanted: &str) -> String {
        self.wait_until(wanted, |frame| frame.find(wanted).map(|found| found.text.clone()))
    }

    /// Where a text is, once it has stopped moving.
    pub fn place_of(&mut self, wanted: &str) -> Pixel {
        let mut last = None;
        self.wait_until(wanted, |frame| {
            let at = frame.find(wanted)?.at;
            let (earlier, was_at) = last.replace((frame.frame, at))?;
            (earlier < frame.frame && was_at == at).then_some(at)
        })
    }

    pub fn click(&mut self, wanted: &str) {
        let at = self.place_of(wanted);
        self.click_at(at, 1);
    }

    /// Button 1 is the left, 3 the right, and 4 and 5 turn the wheel.
    pub fn click_at(&mut self, at: Pixel, button: u8) {
        self.point_at(at);
        self.act(&["click", &button.to_string()]);
    }

    pub fn point_at(&mut self, [x, y]: Pixel) {
        self.act(&["mousemove", &format!("{x:.0}"), &format!("{y:.0}")]);
    }

    pub fn drag(&mut self, from: Pixel, to: Pixel) {
        self.point_at(from);
        self.act(&["mousedown", "1"]);
        self.point_at([(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0]);
        self.point_at(to);
        self.act(&["mouseup", "1"]);
    }

    /// A key by its X11 name: `space`, `F5`, `ctrl+s`.
    pub fn key(&mut self, name: &str) {
        self.act(&["keydown", name]);
        self.act(&["keyup", name]);
    }

    fn act(&mut self, args: &[&str]) {
        self.xdotool(args);
        self.settle();
    }

    /// The frame under way may have begun before the input came, so it takes the one after.
    fn settle(&mut self) {
        let before = self.frame().frame;
        self.wait_until("the next frame", |frame| (frame.frame >= before + 2).then_some(()));
    }

    /// The grey levels of a square of the screen, once two frames have left it as it was.
    pub fn greys(&mut self, [x, y]: Pixel, side: u32) -> Vec<u8> {
        let (square, mut last) = (format!("{side}x{side}+{x:.0}+{y:.0}"), Vec::new());
        loop {
            let arguments = ["-window", "root", "-crop", &square, "-depth", "8", "gray:-"];
            let taken = Command::new("import").args(arguments).env("DISPLAY", &self.display).output();
            let greys = taken.expect("ImageMagick is installed").stdout;
            if greys == last {
                return greys;
            }
            last = greys;
            self.settle();
        }
    }

    /// Sends input without waiting for it to be taken.
    pub fn xdotool(&self, args: &[&str]) {
        let status = Command::new("xdotool").args(args).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed").success(), "xdotool {args:?}");
    }
}
