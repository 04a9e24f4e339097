//! Tests of the `defilade` command, in one binary because each one links Bevy again.

mod desk;
mod import;
mod lab;
mod run;
mod soak;
mod stored;
