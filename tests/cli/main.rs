//! Tests of the `defilade` command, in one binary because each one links Bevy again.

mod authoring;
mod campaign;
mod desk;
#[cfg(feature = "gui")]
mod editor_window;
mod experiments;
mod geotiff;
mod handling;
mod identity;
mod import;
mod lab;
mod layers;
mod nations;
mod network;
mod one_loop;
mod outputs;
mod play;
mod route;
mod run;
#[cfg(feature = "gui")]
mod screen;
mod sight;
mod soak;
mod stored;
mod trek;
mod tune;
#[cfg(feature = "gui")]
mod window;
