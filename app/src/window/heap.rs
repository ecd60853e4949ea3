//! Keeps the heap of a window that stays open for hours as small as what is in it.

/// glibc gives each thread an arena of its own, and what is freed in one is of no use to the others.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "no crate wraps mallopt")]
pub(crate) fn share_between_threads() {
    // SAFETY: It takes two integers, and glibc locks its own state.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn share_between_threads() {}

/// glibc keeps what a model has freed, which it does a moment after its work has ended.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "no crate wraps malloc_trim")]
pub(super) fn give_back_soon() {
    std::thread::spawn(|| {
        std::thread::sleep(std::time::Duration::from_secs(2));
        // SAFETY: It takes an integer, and glibc locks its own state.
        unsafe { libc::malloc_trim(0) };
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn give_back_soon() {}
