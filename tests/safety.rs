//! Nothing is lost or sent unasked, whatever a command does.

mod backup;
#[cfg(target_os = "linux")]
mod commands;
mod files;
mod leaks;
#[cfg(target_os = "linux")]
mod random;
