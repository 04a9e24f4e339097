//! Maps drawn as pictures, with no window.
