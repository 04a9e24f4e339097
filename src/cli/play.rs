//! `defilade play`, and the main menu.

use super::commanders::CommanderOptions;

#[derive(clap::Args)]
pub struct Args {
    /// The path or name of a scenario or campaign, or a save
    file: String,
    /// The side to command [default: the first, or the one that a save was played from]
    #[arg(long, value_name = "ID")]
    side: Option<String>,
    /// Watch the two sides' AIs fight, seeing everything
    #[arg(long, conflicts_with = "side")]
    watch: bool,
    #[command(flatten)]
    who: CommanderOptions,
}

#[cfg(feature = "gui")]
pub fn run(Args { file, side, watch, who }: Args) -> anyhow::Result<()> {
    let who = who.read()?;
    let bot_timeout = who.bot_timeout;
    let commanders = Box::new(move |setting: &_| who.of_sides(setting));
    super::open_window(app::Start::Play { file, side, watch, commanders, bot_timeout })
}

#[cfg(feature = "gui")]
pub fn menu() -> anyhow::Result<()> {
    super::open_window(app::Start::Menu)
}

#[cfg(not(feature = "gui"))]
pub fn run(_: Args) -> anyhow::Result<()> {
    no_window()
}

#[cfg(not(feature = "gui"))]
pub use no_window as menu;

/// The answer of every command that needs the window, in a build without it.
#[cfg(not(feature = "gui"))]
pub fn no_window() -> anyhow::Result<()> {
    anyhow::bail!(
        "this build has no window, because it was made without the `gui` feature.\n\
         Battles still run: try `defilade run river-crossing`, or `defilade --help`."
    )
}
