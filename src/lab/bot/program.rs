//! A child process spoken to in lines. Threads serve its pipes, so that nothing it does can block us.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use process_wrap::std::{ChildWrapper, CommandWrap};
use serde_json::Value;

/// The longest line that a program may send.
const MAX_LINE_BYTES: usize = 1 << 20;
/// How many messages may wait for a program that answers without reading.
const MAX_UNREAD: usize = 16;
/// How long a program has to end by itself.
const GRACE: Duration = Duration::from_secs(1);

pub struct Program {
    child: Arc<Mutex<Box<dyn ChildWrapper>>>,
    input: Option<SyncSender<String>>,
    lines: Receiver<Vec<u8>>,
    errors: JoinHandle<io::Result<()>>,
    timeout: Duration,
}

impl Program {
    pub fn start(command: &str, timeout: Duration) -> Result<Program> {
        let words = split_command(command).context("its quotes are not closed")?;
        let (program, arguments) = words.split_first().context("the command is empty")?;
        let (stdin, mut to_child) = io::pipe()?;
        let (from_child, stdout) = io::pipe()?;
        // Passed on, not inherited: whatever the program leaves running must not hold ours open.
        let (errors, stderr) = io::pipe()?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(stdin).stdout(stdout).stderr(stderr);
        // So that its children can be ended with it.
        #[cfg(unix)]
        let family = process_wrap::std::ProcessGroup::leader();
        #[cfg(windows)]
        let family = process_wrap::std::JobObject;
        #[cfg(unix)]
        let mut children = super::interrupts::children();
        let child = Arc::new(Mutex::new(CommandWrap::from(command).wrap(family).spawn()?));
        #[cfg(unix)]
        children.push(Arc::downgrade(&child));

        let (input, messages) = mpsc::sync_channel::<String>(MAX_UNREAD);
        thread::spawn(move || messages.iter().try_for_each(|message| to_child.write_all(message.as_bytes())));
        let (sender, lines) = mpsc::sync_channel(1);
        thread::spawn(move || pass_lines(BufReader::new(from_child), &sender));
        let errors = thread::spawn(move || pass_errors(errors));
        Ok(Program { child, input: Some(input), lines, errors, timeout })
    }

    /// A message that cannot be delivered is dropped: the program's answer, or its silence, decides.
    pub fn send(&self, message: &Value) {
        if let Some(input) = &self.input {
            let _ = input.try_send(format!("{message}\n"));
        }
    }

    /// The next line that is not blank.
    pub fn receive(&mut self) -> Result<Vec<u8>> {
        match self.lines.recv_timeout(self.timeout) {
            Ok(line) if line.len() > MAX_LINE_BYTES => {
                bail!("it sent a line of over {} MiB", MAX_LINE_BYTES >> 20)
            }
            Ok(line) => Ok(line),
            Err(RecvTimeoutError::Timeout) => bail!(
                "it timed out, with no answer in {} s (does it flush its output? --bot-timeout allows longer)",
                self.timeout.as_secs()
            ),
            Err(RecvTimeoutError::Disconnected) => match self.await_exit() {
                Some(status) => bail!("it ended without answering ({status})"),
                None => bail!("it closed its output without answering"),
            },
        }
    }

    /// Closes its input, and waits a moment for it and for the last of its error output.
    pub fn await_exit(&mut self) -> Option<ExitStatus> {
        self.input = None;
        let began = Instant::now();
        loop {
            let status = self.child.lock().ok()?.try_wait().ok().flatten();
            if (status.is_some() && self.errors.is_finished()) || began.elapsed() > GRACE {
                return status;
            }
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // Neither can fail in a way that leaves anything to do.
        if let Ok(mut child) = self.child.lock() {
            _ = (child.kill(), child.wait());
        }
    }
}

/// Into words, as a shell would, but that a Windows path keeps its backslashes.
pub fn split_command(command: &str) -> Option<Vec<String>> {
    /// No argument can hold it.
    const STAND_IN: char = '\0';
    let (mut shielded, mut letters) = (String::new(), command.chars().peekable());
    while let Some(letter) = letters.next() {
        let is_in_path = cfg!(windows) || letters.peek().is_some_and(|next| next.is_alphanumeric());
        match letter {
            '\\' if is_in_path => shielded.push(STAND_IN),
            '\\' => shielded.extend([letter].into_iter().chain(letters.next())),
            _ => shielded.push(letter),
        }
    }
    Some(shlex::split(&shielded)?.into_iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

fn pass_lines(mut output: impl BufRead, lines: &SyncSender<Vec<u8>>) {
    loop {
        let mut line = Vec::new();
        let read = (&mut output).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line);
        if !matches!(read, Ok(1..)) || (!line.trim_ascii().is_empty() && lines.send(line).is_err()) {
            return;
        }
    }
}

/// `io::copy` would hold the lock on our standard error for as long as it waits.
fn pass_errors(mut errors: impl Read) -> io::Result<()> {
    let mut buffer = [0; 4096];
    while let count @ 1.. = errors.read(&mut buffer)? {
        io::stderr().write_all(&buffer[..count])?;
    }
    Ok(())
}
