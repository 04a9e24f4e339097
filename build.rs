//! Gives the Windows program its icon.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=src/icon.ico");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        winresource::WindowsResource::new()
            .set_icon("src/icon.ico")
            .set("ProductName", "Defilade")
            .compile()?;
    }
    Ok(())
}
