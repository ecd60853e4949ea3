//! Whether there is a GPU, and whether a build of llama-server can use it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use process_control::{ChildExt, Control};

use super::keeper::detach;

/// A driver may take some seconds to wake its GPU.
const TIME_LIMIT: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Device {
    Cpu,
    Gpu { name: String, bytes: u64 },
}

/// What the program would run a model on. `None` if it does not start. Blocks.
pub fn device(program: &Path) -> Option<Device> {
    let mut command = Command::new(program);
    command.arg("--list-devices").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let child = detach(&mut command).spawn().ok()?;
    let output = child.controlled_with_output().time_limit(TIME_LIMIT).terminate_for_timeout().wait().ok()??;
    if !output.status.success() {
        return None;
    }
    let is_told_not_to = [("LLAMA_ARG_DEVICE", "none"), ("LLAMA_ARG_N_GPU_LAYERS", "0")]
        .iter()
        .any(|(variable, off)| std::env::var_os(variable).is_some_and(|value| value == *off));
    let listed = String::from_utf8_lossy(&output.stdout).lines().find_map(gpu);
    Some(if is_told_not_to { Device::Cpu } else { listed.unwrap_or(Device::Cpu) })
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
