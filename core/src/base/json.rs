//! JSON as other programs write it.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// A field that is missing, null or of another type reads as empty.
pub(crate) trait Lenient {
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];
    fn count(&self) -> u64;
    /// A limit in tokens. Servers write 0 where they know none.
    fn limit(&self) -> Option<u32>;
    /// Whether a list holds the word, or `None` if there is no list.
    fn lists(&self, word: &str) -> Option<bool>;

    fn filled(&self) -> Option<&str> {
        Some(self.text()).filter(|text| !text.trim().is_empty())
    }
}

impl Lenient for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn count(&self) -> u64 {
        self.as_u64().unwrap_or_default()
    }

    fn limit(&self) -> Option<u32> {
        u32::try_from(self.count()).ok().filter(|limit| *limit > 0)
    }

    fn lists(&self, word: &str) -> Option<bool> {
        self.as_array().map(|items| items.iter().any(|item| item == word))
    }
}

pub(crate) fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_str(json).or_else(|_| serde_json::from_str(&mended(json)))
}

pub(crate) fn mended(json: &str) -> String {
    let mut bytes = json.as_bytes().to_vec();
    mend(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}

/// JavaScript and Python write half an emoji as an escape of its own, which is no character and fails the parser.
/// It becomes U+FFFD, which is as long.
pub(crate) fn mend(mut json: &mut [u8]) {
    while let Some(backslash) = memchr::memchr(b'\\', json) {
        let escape = &mut std::mem::take(&mut json)[backslash..];
        let length = match (code_unit(escape), escape.get(6..).and_then(code_unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 12,
            (Some(0xD800..=0xDFFF), _) => {
                escape[..6].copy_from_slice(br"\ufffd");
                6
            }
            _ => 2,
        };
        json = escape.get_mut(length..).unwrap_or_default();
    }
}

fn code_unit(escape: &[u8]) -> Option<u16> {
    hex::FromHex::from_hex(escape.strip_prefix(br"\u")?.get(..4)?).ok().map(u16::from_be_bytes)
}
