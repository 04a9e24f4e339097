//! What the window's commands say when no window can be opened.

use crate::desk::Desk;

#[test]
#[cfg(any(target_os = "linux", not(feature = "gui")))]
fn with_no_display_or_no_gui_the_game_says_so_and_how_to_run_headless() {
    let desk = Desk::new();
    for arguments in ["", "play mill.toml"] {
        desk.refuses(arguments, if cfg!(feature = "gui") { "no display" } else { "`gui` feature" });
        desk.refuses(arguments, "defilade run river-crossing");
    }
}

#[test]
#[cfg(all(target_os = "linux", feature = "gui"))]
fn with_no_graphics_driver_the_game_names_the_packages() {
    let desk = Desk::new();
    let none = desk.path("no-driver.json");
    let mut command = desk.command("");
    let output = command
        .env("DISPLAY", "unused")
        .env("VK_DRIVER_FILES", &none)
        .env("VK_ICD_FILENAMES", &none)
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{errors}");
    assert!(errors.contains("mesa-vulkan-drivers") && errors.contains("defilade run"), "{errors}");
}

#[test]
#[cfg(feature = "gui")]
fn a_bad_side_or_scenario_is_named_before_any_window_opens() {
    let desk = Desk::new();
    desk.refuses("play mill.toml --side green", "no side `green`");
    desk.write("bad.toml", desk.read("mill.toml").replace("minutes", "minuets"));
    desk.refuses("play bad.toml", "bad.toml:");
}
