//! Whether there is a GPU, and whether a build of llama-server can use it.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use process_control::{ChildExt, Control};

use super::{Error, keeper};

/// A driver may take some seconds to wake its GPU.
const TIME_LIMIT: Duration = Duration::from_secs(20);
const STATUS_DLL_NOT_FOUND: u32 = 0xC000_0135;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Device {
    Cpu,
    Gpu { name: String, bytes: u64 },
}

/// What the program would run a model on. `None` if it does not start. Blocks.
pub fn device(program: &Path) -> Option<Device> {
    let listing = list(program).ok()?;
    let is_told_not_to = [("LLAMA_ARG_DEVICE", "none"), ("LLAMA_ARG_N_GPU_LAYERS", "0")]
        .iter()
        .any(|(variable, off)| std::env::var_os(variable).is_some_and(|value| value == *off));
    let listed = listing.lines().find_map(gpu);
    Some(if is_told_not_to { Device::Cpu } else { listed.unwrap_or(Device::Cpu) })
}

/// The program's list of devices. The error says why it does not start on this system. Blocks.
pub(super) fn list(program: &Path) -> Result<String, Error> {
    let unfit = |cause: String| Error::Unfit { cause };
    let mut command = keeper::command(program);
    command.arg("--list-devices").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let ended = command
        .spawn()
        .and_then(|child| child.controlled_with_output().time_limit(TIME_LIMIT).terminate_for_timeout().wait());
    let output =
        ended.and_then(|output| output.ok_or(ErrorKind::TimedOut.into())).map_err(|error| unfit(error.to_string()))?;
    match output.status.code() {
        Some(0) => Ok(String::from_utf8_lossy(&output.stdout).into()),
        Some(code) if code as u32 == STATUS_DLL_NOT_FOUND => Err(Error::NoRuntime),
        _ => Err(unfit(format!("{}{}", String::from_utf8_lossy(&output.stderr), output.status))),
    }
}

/// Whether a driver shows a GPU. Only the build itself can tell whether it is of use.
pub(super) fn has_gpu() -> bool {
    if cfg!(windows) {
        std::env::var_os("SystemRoot").is_some_and(|root| Path::new(&root).join("System32/vulkan-1.dll").exists())
    } else {
        let mut nodes = std::fs::read_dir("/dev/dri").into_iter().flatten().flatten();
        nodes.any(|node| node.file_name().as_encoded_bytes().starts_with(b"renderD"))
            || Path::new("/dev/nvidia0").exists()
    }
}

/// From `  Vulkan0: Radeon RX 7600 (RADV NAVI33) (8176 MiB, 7000 MiB free)`.
fn gpu(line: &str) -> Option<Device> {
    let (name, memory) = line.strip_prefix("  ")?.split_once(": ")?.1.rsplit_once(" (")?;
    let bytes = memory.split_once(" MiB")?.0.parse::<u64>().ok()?.checked_mul(1 << 20)?;
    // BLAS has no memory, and llvmpipe is Vulkan on the CPU.
    if bytes == 0 || name.starts_with("llvmpipe") { None } else { Some(Device::Gpu { name: name.into(), bytes }) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_device_with_memory_of_its_own_is_a_gpu() {
        let found = gpu("  Vulkan0: Radeon RX 7600 (RADV NAVI33) (8176 MiB, 7000 MiB free)");
        assert_eq!(found, Some(Device::Gpu { name: "Radeon RX 7600 (RADV NAVI33)".into(), bytes: 8176 << 20 }));
        for line in [
            "Available devices:",
            "  (none)",
            "  BLAS: MKL (0 MiB, 0 MiB free)",
            "  Vulkan0: llvmpipe (LLVM 15) (9 MiB, 9 MiB free)",
        ] {
            assert_eq!(gpu(line), None);
        }
    }
}
