//! The system calls that lead out of a Linux sandbox other than through a file.

use std::collections::BTreeMap;
use std::io;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

const REFUSED: [i64; 12] = [
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    // A ring can open sockets without a system call.
    libc::SYS_io_uring_setup,
    libc::SYS_io_uring_enter,
    libc::SYS_io_uring_register,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
];
/// On x86-64, each call has a second number with this bit, which the rules would not match.
const X32_BIT: u32 = 0x4000_0000;
const SOCKET_TYPE_MASK: u64 = 0xf;

/// Which sockets a command may open. Connected pairs, which serve as pipes, are always allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sockets {
    None,
    Internet,
    InternetAndUnix,
}

pub(crate) fn filter(sockets: Sockets, also_refused: &[i64]) -> io::Result<BpfProgram> {
    let instruction = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut program = vec![
        instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        instruction(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, X32_BIT, 1),
        instruction(libc::BPF_RET | libc::BPF_K, SeccompAction::Errno(libc::ENOSYS as u32).into(), 0),
    ];
    program.extend(compile(sockets, also_refused).map_err(io::Error::other)?);
    Ok(program)
}

/// As the kernel lays it out.
pub(crate) fn to_bytes(program: &[sock_filter]) -> Vec<u8> {
    let bytes =
        |step: &sock_filter| [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat();
    program.iter().flat_map(bytes).collect()
}

/// A call is refused if it has no rules, or if all the conditions of one rule hold.
fn compile(sockets: Sockets, also_refused: &[i64]) -> Result<BpfProgram, BackendError> {
    let argument = |index, is, value: u64| SeccompCondition::new(index, SeccompCmpArgLen::Dword, is, value);
    let any_of = |index, is: SeccompCmpOp, values: [u64; 2]| {
        let rules = values.map(|value| SeccompRule::new(vec![argument(index, is.clone(), value)?]));
        rules.into_iter().collect::<Result<Vec<_>, _>>()
    };
    let families_other_than = |allowed: &[i32]| {
        let conditions = allowed.iter().map(|&family| argument(0, SeccompCmpOp::Ne, family as u64));
        SeccompRule::new(conditions.collect::<Result<_, _>>()?).map(|rule| vec![rule])
    };

    let mut refused: BTreeMap<_, _> = REFUSED.iter().chain(also_refused).map(|&call| (call, Vec::new())).collect();
    // These type into a terminal.
    refused.insert(libc::SYS_ioctl, any_of(1, SeccompCmpOp::Eq, [libc::TIOCSTI as _, libc::TIOCLINUX as _])?);
    let families = match sockets {
        Sockets::None => Vec::new(),
        Sockets::Internet => families_other_than(&[libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK])?,
        Sockets::InternetAndUnix => {
            families_other_than(&[libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK, libc::AF_UNIX])?
        }
    };
    refused.insert(libc::SYS_socket, families);
    if sockets != Sockets::InternetAndUnix {
        // One end of a datagram pair can still send to any address.
        let datagrams = [libc::SOCK_DGRAM as u64, libc::SOCK_RAW as u64];
        refused.insert(libc::SYS_socketpair, any_of(1, SeccompCmpOp::MaskedEq(SOCKET_TYPE_MASK), datagrams)?);
    }
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    SeccompFilter::new(refused, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?.try_into()
}
