//! `defilade edit`.

#[derive(clap::Args)]
pub struct Args {
    /// A scenario's path or name; without it, choose a map to start from
    file: Option<String>,
}

#[cfg(feature = "gui")]
pub fn run(Args { file }: Args) -> anyhow::Result<()> {
    super::open_window(app::Start::Edit(file))
}

#[cfg(not(feature = "gui"))]
pub fn run(_: Args) -> anyhow::Result<()> {
    super::play::no_window()
}
