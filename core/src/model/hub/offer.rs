//! The models that Waggle suggests.

use sysinfo::System;

use super::Wanted;

const MB: u64 = 1_000_000;
const GB: u64 = 1_000 * MB;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Offer {
    pub wanted: Wanted,
    pub name: &'static str,
    /// Rounded, for showing.
    pub download_bytes: u64,
}

/// A tiny model that runs anywhere. It chats, and calls no tools.
pub fn starter() -> Offer {
    Offer { wanted: Wanted::starter(), name: "SmolLM2 360M", download_bytes: 726 * MB }
}

/// A model that calls tools, from its own publisher. The steps leave room for the system and for a 32k window, which
/// takes 4 to 5 GB with these models.
pub fn recommended(memory_bytes: u64) -> Offer {
    let (name, repository, quantisation, megabytes) = match memory_bytes / GB {
        ..7 => ("Qwen3 0.6B", "Qwen/Qwen3-0.6B-GGUF", "Q8_0", 639),
        7..11 => ("Qwen3 1.7B", "Qwen/Qwen3-1.7B-GGUF", "Q8_0", 1_834),
        11..20 => ("Qwen3 4B", "Qwen/Qwen3-4B-GGUF", "Q4_K_M", 2_497),
        20.. => ("Qwen3 8B", "Qwen/Qwen3-8B-GGUF", "Q4_K_M", 5_028),
    };
    Offer { wanted: Wanted::known(repository, Some(quantisation)), name, download_bytes: megabytes * MB }
}

/// In bytes. In a container, its limit; 0 where the system does not tell. Blocks.
pub fn machine_memory() -> u64 {
    let Ok(mut system) = System::new() else { return 0 };
    system.refresh_memory();
    system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory)
}
