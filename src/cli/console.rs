//! The console on Windows, where one program serves both the command line and the desktop.

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

/// Opens the window. A console that Windows made only because the game was double-clicked is closed first, and an
/// error is then shown in a box.
pub fn without_own_console(open: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<()> {
    let mut processes = [0; 2];
    // SAFETY: the list has room for as many ids as it is said to have.
    let is_closed = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 && FreeConsole() != 0 };
    let result = open();
    if let Some(error) = result.as_ref().err().filter(|_| is_closed) {
        let [text, title] =
            [format!("{error:#}\0"), "Defilade\0".into()].map(|it| Vec::from_iter(it.encode_utf16()));
        // SAFETY: both texts end with a zero, and outlive the call.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
    }
    result
}
