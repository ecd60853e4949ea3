//! Keeps the memory of a window that stays open for hours as small as what is in it.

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

/// The loader has read five megabytes of relocations from the program's file, and nothing reads them again.
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
#[expect(unsafe_code, reason = "no crate finds the program's own segments")]
pub(super) fn unmap_relocations() {
    unsafe extern "C" {
        /// The linker's name for the start of the program in memory.
        static __ehdr_start: libc::Elf64_Ehdr;
    }
    // SAFETY: The program headers lie where the ELF header says. A segment that cannot be written holds only what is in
    // the file, so a page of it that is needed again comes back unchanged.
    unsafe {
        let start = (&raw const __ehdr_start).cast::<u8>();
        let headers = start.add(__ehdr_start.e_phoff as usize).cast::<libc::Elf64_Phdr>();
        let segments = std::slice::from_raw_parts(headers, __ehdr_start.e_phnum.into());
        let first = segments.iter().find(|segment| segment.p_type == libc::PT_LOAD);
        if let Some(first) = first.filter(|first| first.p_flags == libc::PF_R) {
            libc::madvise(start.cast_mut().cast(), first.p_filesz as usize, libc::MADV_DONTNEED);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64")))]
pub(super) fn unmap_relocations() {}
