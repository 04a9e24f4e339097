//! Sets up the Bevy app: the window, its camera, and when frames are drawn.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use anyhow::{Context, anyhow};
use bevy::ecs::system::NonSendMarker;
use bevy::input::keyboard::Key;
use bevy::log::tracing_subscriber::{Layer, fmt};
use bevy::log::{BoxedLayer, Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::{WindowCreated, WindowResizeConstraints};
use bevy::winit::{EventLoopProxyWrapper, UpdateMode, WINIT_WINDOWS, WinitSettings, WinitUserEvent};
use bevy_egui::input::ModifierKeysState;
use bevy_egui::{EguiContext, EguiGlobalSettings, EguiInputSet, EguiPlugin, PrimaryEguiContext};
use ui::theme;

const HEADLESS: &str = "Battles also run with no window: try `defilade run river-crossing`.";
const REMEDY: &str = if cfg!(target_os = "linux") {
    "It needs Wayland, or X11 with the libraries libxkbcommon-x11, libxcursor and libxi."
} else {
    "Try a newer graphics driver. On Windows, WGPU_BACKEND=vulkan or WGPU_BACKEND=dx12 chooses how to draw."
};

pub fn app() -> anyhow::Result<App> {
    check_machine()?;
    let mut app = App::new();
    let window = Window {
        title: "Defilade".into(),
        name: Some("defilade".into()),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints { min_width: 960.0, min_height: 600.0, ..default() },
        ..default()
    };
    // The editor answers a request to close, since it may have unsaved work.
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() })
        .set(LogPlugin { level: Level::ERROR, custom_layer: log_errors, ..default() });
    without_panic(|| _ = app.add_plugins(plugins))
        .map_err(|cause| anyhow!("cannot open a window on this display ({cause}). {REMEDY}\n{HEADLESS}"))?;
    let at_rest = UpdateMode::reactive_low_power(Duration::from_secs(1));
    let [red, green, blue, _] = theme::BACKDROP.to_array();
    app.add_plugins(EguiPlugin::default())
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
        .insert_resource(WinitSettings { focused_mode: at_rest, unfocused_mode: at_rest })
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .add_systems(
            PreUpdate,
            keep_modifiers.after(EguiInputSet::InitReading).before(EguiInputSet::ReadBevyMessages),
        )
        .add_systems(PreStartup, spawn_camera)
        .add_systems(Update, (set_icon, fit_screen).run_if(on_message::<WindowCreated>))
        .configure_sets(PostUpdate, TransformSystems::Propagate.run_if(anything_moved));
    Ok(app)
}

fn log_errors(_: &mut App) -> Option<BoxedLayer> {
    let file = || fmt::writer::OptionalWriter::from(store::fault_log::open().ok());
    Some(fmt::layer().with_ansi(false).with_writer(file).boxed())
}

/// Windows can be reached only from the main thread.
fn set_icon(_: NonSendMarker) -> Result {
    let picture = image::load_from_memory(include_bytes!("icon.png"))?.into_rgba8();
    let icon = winit::window::Icon::from_rgba(picture.to_vec(), picture.width(), picture.height())?;
    WINIT_WINDOWS
        .with_borrow(|all| all.windows.values().for_each(|it| it.set_window_icon(Some(icon.clone()))));
    Ok(())
}

/// At 150% the usual size is all of a 1080p screen, and would put the foot of the window under the task bar.
fn fit_screen(_: NonSendMarker) {
    WINIT_WINDOWS.with_borrow(|all| {
        for window in all.windows.values() {
            let height = window.current_monitor().map_or(u32::MAX, |monitor| monitor.size().height);
            if window.outer_size().height as f32 > 0.9 * height as f32 {
                window.set_maximized(true);
            }
        }
    });
}

/// Propagating transforms wakes other threads, which is dear even when they find nothing to do.
fn anything_moved(moved: Query<(), Changed<Transform>>) -> bool {
    !moved.is_empty()
}

/// bevy_egui gives a frame's keys the modifiers of its end, so Ctrl+S within one slow frame would be a plain S.
fn keep_modifiers(keys: Res<ButtonInput<Key>>, mut state: ResMut<ModifierKeysState>) {
    let was_down = |key: Key| keys.pressed(key.clone()) || keys.just_pressed(key);
    (state.ctrl, state.shift, state.win) =
        (was_down(Key::Control), was_down(Key::Shift), was_down(Key::Super));
}

fn check_machine() -> anyhow::Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let needs_server = cfg!(all(unix, not(target_os = "macos")));
    if needs_server && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        anyhow::bail!(
            "there is no display to open a window on (neither DISPLAY nor WAYLAND_DISPLAY is set).\n{HEADLESS}"
        );
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    bevy::tasks::block_on(instance.request_adapter(&default())).ok().with_context(|| {
        let remedy = match cfg!(target_os = "linux") {
true => "Install your card's Vulkan driver, or on Debian and Ubuntu the packages libvulkan1 and mesa-vulkan-drivers.",
false => REMEDY,
};
format!("there is no usable graphics driver. {remedy}\n{HEADLESS}")
    })?;
    Ok(())
}

/// Bevy reports a display that does not answer only by panicking.
fn without_panic(work: impl FnOnce()) -> Result<(), String> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(hook);
    result.map_err(|payload| match payload.downcast_ref::<String>() {
        Some(text) if text.contains("event loop") => "it does not answer".into(),
        Some(text) => text.clone(),
        None => "no cause given".into(),
    })
}

fn spawn_camera(mut commands: Commands, event_loop: Res<EventLoopProxyWrapper>) {
    let mut context = EguiContext::default();
    theme::install(context.get_mut());
    let event_loop = (**event_loop).clone();
    context.get_mut().set_request_repaint_callback(move |request| {
        if request.delay.is_zero() {
            // It fails only once the window has closed.
            let _ = event_loop.send_event(WinitUserEvent::WakeUp);
        }
    });
    // egui smooths its own edges.
    commands.spawn((Camera2d, Msaa::Off, context, PrimaryEguiContext));
}
