//! What the readers of office files' XML share.

use quick_xml::events::BytesStart;

/// As it is written, with its entities.
pub(super) fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    Some(element.try_get_attribute(name).ok()??.value.into_owned())
}
