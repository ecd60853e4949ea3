//! Which of iced's renderers draws. Without a GPU, wgpu would emulate one, at several times tiny-skia's time and memory.

use std::path::Path;
use std::{env, fs};

const BACKEND: &str = "ICED_BACKEND";
/// These offer a render node and leave the work to the CPU.
const SOFTWARE_DRIVERS: [&str; 6] = ["vgem", "vkms", "virtio-pci", "virtio_gpu", "qxl", "vmwgfx"];

/// Call while the process has one thread.
pub(crate) fn choose() {
    if env::var_os(BACKEND).is_none() && !has_gpu() {
        #[expect(unsafe_code, reason = "iced takes its backend from nowhere else")]
        // SAFETY: no other thread exists that could be reading the environment.
        unsafe {
            env::set_var(BACKEND, "tiny-skia");
        }
    }
}

pub(crate) fn has_gpu() -> bool {
    let is_real = |node: fs::DirEntry| {
        let driver = fs::read_link(node.path().join("device/driver"));
        node.file_name().to_string_lossy().starts_with("renderD")
            && Path::new("/dev/dri").join(node.file_name()).exists()
            && driver.is_ok_and(|driver| !SOFTWARE_DRIVERS.iter().any(|software| driver.ends_with(software)))
    };
    !cfg!(target_os = "linux")
        || Path::new("/dev/nvidia0").exists()
        || fs::read_dir("/sys/class/drm").into_iter().flatten().flatten().any(is_real)
}

pub(crate) fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}
