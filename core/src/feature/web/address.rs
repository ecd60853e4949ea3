//! Which addresses may be fetched. One that a model has made up can carry data out, or reach into the user's network.

use std::net::{IpAddr, Ipv4Addr};

use url::{Host, Position, Url};

use crate::chat::{Entry, branch};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trust {
    /// It may be private too.
    Typed,
    /// By a search, or fetched before.
    Found,
    /// It needs the user's yes.
    None,
}

/// The addresses of a chat that need no yes.
#[derive(Default)]
pub(crate) struct Vouched {
    pub typed: Vec<Url>,
    pub found: Vec<Url>,
}

impl Vouched {
    pub(crate) fn of(branch: &[Entry]) -> Self {
        Self {
            typed: branch::messages(branch).flat_map(|message| &message.addresses).cloned().collect(),
            found: branch::sources(branch).map(|source| source.address.clone()).collect(),
        }
    }

    /// All that is sent has to match, which is all but the fragment.
    pub(crate) fn trust(&self, address: &Url) -> Trust {
        let is_it = |known: &Url| known[..Position::AfterQuery] == address[..Position::AfterQuery];
        if self.typed.iter().any(is_it) {
            Trust::Typed
        } else if self.found.iter().any(is_it) {
            Trust::Found
        } else {
            Trust::None
        }
    }
}

/// Without looking it up, which would already tell somebody the name.
pub(crate) fn is_private_by_name(address: &Url) -> bool {
    match address.host() {
        Some(Host::Ipv4(number)) => !is_public(number.into()),
        Some(Host::Ipv6(number)) => !is_public(number.into()),
        Some(Host::Domain(name)) => {
            let local = ["localhost", "local", "internal", "lan", "arpa"];
            name.trim_end_matches('.').rsplit_once('.').is_none_or(|(_, top)| local.contains(&top))
        }
        None => true,
    }
}

pub(super) fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            // "This network", a carrier's own range, the IETF's, and all from multicast on.
            let is_reserved = matches!(address.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _]);
            !(is_reserved || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 lead to the IPv4 address in them.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}
