//! Makes up for what Wine 8 lacks, so that the proofs can run the very program that is released.
//!
//! It is built as `bcryptprimitives.dll`, which every Rust program loads, and goes only into the proofs' own Wine prefix.
//! Besides that library's one function, it replaces a few of the program's imports. Most of that is for LMDB's map, which
//! Wine cannot reserve first and commit later.

#![no_std]

use core::ffi::{CStr, c_char, c_void};
use core::ptr::{null, null_mut};

type Handle = *mut c_void;

const PROCESS_ATTACH: u32 = 1;
const MEM_COMMIT: u32 = 0x1000;
const PAGE_READWRITE: u32 = 4;
const SEC_COMMIT: u32 = 0x0800_0000;
const SECTION_MAP_READ_WRITE: u32 = 6;
const DUPLICATE_SAME_ACCESS: u32 = 2;
const ERROR_NOT_LOCKED: u32 = 158;
const PDH_NOT_IMPLEMENTED: u32 = 0xc000_0bd3;
const THIS_PROCESS: Handle = -1_isize as Handle;
/// From a program's start to the offset of its PE header, and from there to the place and size of its imports' addresses.
const PE_HEADER: usize = 0x3c;
const IMPORT_ADDRESSES: usize = 0xe8;

#[link(name = "kernel32")]
#[link(name = "advapi32")]
#[link(name = "ntdll")]
unsafe extern "system" {
    fn SystemFunction036(bytes: *mut u8, length: u32) -> u8;
    fn GetModuleHandleA(name: *const c_char) -> Handle;
    fn GetProcAddress(module: Handle, name: *const c_char) -> Handle;
    fn VirtualAlloc(address: Handle, size: usize, kind: u32, protection: u32) -> Handle;
    fn VirtualProtect(address: Handle, size: usize, protection: u32, old: &mut u32) -> i32;
    fn UnlockFile(file: Handle, low: u32, high: u32, length_low: u32, length_high: u32) -> i32;
    fn SetLastError(code: u32);
    fn NtClose(handle: Handle) -> i32;
    fn NtDuplicateObject(from: Handle, it: Handle, to: Handle, copy: *mut Handle, _: u32, _: u32, how: u32) -> i32;
    fn NtCreateSection(it: &mut Handle, access: u32, _: Handle, size: &usize, _: u32, kind: u32, file: Handle) -> i32;
    fn NtMapViewOfSection(
        section: Handle,
        process: Handle,
        address: *mut Handle,
        zero_bits: usize,
        commit: usize,
        offset: Handle,
        size: &mut usize,
        inherit: u32,
        kind: u32,
        protection: u32,
    ) -> i32;
}

#[unsafe(no_mangle)]
unsafe extern "system" fn ProcessPrng(bytes: *mut u8, length: usize) -> i32 {
    // SAFETY: the caller's buffer, which in Rust's uses is far below 4 GB.
    unsafe { SystemFunction036(bytes, length as u32).into() }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn DllMain(_: Handle, reason: u32, _: Handle) -> i32 {
    if reason == PROCESS_ATTACH {
        // SAFETY: each takes the arguments of the function that it replaces, and the program has not begun.
        unsafe {
            replace(c"kernel32", c"GetProcAddress", find_function as Handle);
            replace(c"kernel32", c"VirtualAlloc", commit as Handle);
            replace(c"kernel32", c"UnlockFile", unlock as Handle);
            replace(c"pdh", c"PdhEnumObjectsW", list_counters as Handle);
        }
    }
    1
}

/// Among the program's imports.
unsafe fn replace(library: &CStr, name: &CStr, with: Handle) {
    // SAFETY: the offsets are those of the PE32+ format, in an image that the loader has accepted.
    unsafe {
        let real = GetProcAddress(GetModuleHandleA(library.as_ptr()), name.as_ptr());
        let program = GetModuleHandleA(null());
        let header = program.add(program.add(PE_HEADER).cast::<u32>().read() as usize);
        let [start, bytes] = header.add(IMPORT_ADDRESSES).cast::<[u32; 2]>().read().map(|number| number as usize);
        VirtualProtect(program.add(start), bytes, PAGE_READWRITE, &mut 0);
        let imports = core::slice::from_raw_parts_mut(program.add(start).cast::<Handle>(), bytes / size_of::<Handle>());
        imports.iter_mut().filter(|import| !real.is_null() && **import == real).for_each(|import| *import = with);
    }
}

/// LMDB asks for these two by name.
unsafe extern "system" fn find_function(module: Handle, name: *const c_char) -> Handle {
    // SAFETY: above the ordinals, the argument is a C string.
    unsafe {
        match (name as usize > 0xffff).then(|| CStr::from_ptr(name).to_bytes()) {
            Some(b"NtCreateSection") => keep_file as Handle,
            Some(b"NtMapViewOfSection") => map_whole as Handle,
            _ => GetProcAddress(module, name),
        }
    }
}

/// The section has to wait until its size is known, so the file stands in for it.
unsafe extern "system" fn keep_file(
    it: *mut Handle,
    _: u32,
    _: Handle,
    _: Handle,
    _: u32,
    _: u32,
    file: Handle,
) -> i32 {
    // SAFETY: LMDB's open file, and its place for a handle.
    unsafe { NtDuplicateObject(THIS_PROCESS, file, THIS_PROCESS, it, 0, 0, DUPLICATE_SAME_ACCESS) }
}

unsafe extern "system" fn map_whole(
    file: Handle,
    process: Handle,
    address: *mut Handle,
    zero_bits: usize,
    commit: usize,
    offset: Handle,
    size: &mut usize,
    inherit: u32,
    _reserve: u32,
    protection: u32,
) -> i32 {
    let mut section = null_mut();
    // SAFETY: LMDB's own arguments, with the file from `keep_file`.
    unsafe {
        NtCreateSection(&mut section, SECTION_MAP_READ_WRITE, null_mut(), size, PAGE_READWRITE, SEC_COMMIT, file);
        let status =
            NtMapViewOfSection(section, process, address, zero_bits, commit, offset, size, inherit, 0, protection);
        NtClose(section);
        status
    }
}

/// A part of the map is committed already.
unsafe extern "system" fn commit(address: Handle, size: usize, kind: u32, protection: u32) -> Handle {
    // SAFETY: the caller's own arguments.
    let given = unsafe { VirtualAlloc(address, size, kind, protection) };
    if given.is_null() && kind == MEM_COMMIT { address } else { given }
}

/// Rust unlocks twice, and expects Windows' error the second time. Wine has another.
unsafe extern "system" fn unlock(file: Handle, low: u32, high: u32, length_low: u32, length_high: u32) -> i32 {
    // SAFETY: the caller's own arguments.
    unsafe {
        let is_done = UnlockFile(file, low, high, length_low, length_high);
        SetLastError(ERROR_NOT_LOCKED);
        is_done
    }
}

/// sysinfo asks for the performance counters, and Wine would abort.
extern "system" fn list_counters() -> u32 {
    PDH_NOT_IMPLEMENTED
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
