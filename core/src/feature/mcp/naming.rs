//! Names that every provider takes.

use sha2::{Digest, Sha256};

use super::Name;

const LONGEST: usize = 64;
const SEPARATOR: &str = "__";
/// Leaves most of a shortened name to the tool.
const LONGEST_SERVER_PART: usize = 20;
const HASH_BYTES: usize = 4;

/// `server__tool`. Where that has to be altered or could be read in two ways, a hash of the true names ends it.
pub(crate) fn tool(server: &Name, original: &str) -> String {
    let server = server.as_str();
    let plain = format!("{server}{SEPARATOR}{original}");
    let starts_well = server.starts_with(|first: char| first.is_ascii_alphabetic());
    if starts_well && plain.len() <= LONGEST && plain.chars().all(fits) && plain.find(SEPARATOR) == Some(server.len()) {
        return plain;
    }
    let prefix = if starts_well { "" } else { "mcp_" };
    let short: String = prefix.chars().chain(server.chars()).take(LONGEST_SERVER_PART).collect();
    altered(&format!("{short}{SEPARATOR}{original}"), &format!("{server}\0{original}"))
}

/// Anthropic refuses a whole request over one argument such as `$filter`.
pub(crate) fn argument(original: &str) -> String {
    let is_fine = (1..=LONGEST).contains(&original.len()) && original.chars().all(|it| fits(it) || it == '.');
    if is_fine { original.into() } else { altered(original, original) }
}

fn fits(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

fn altered(name: &str, identity: &str) -> String {
    let hash = hex::encode(&Sha256::digest(identity)[..HASH_BYTES]);
    let kept = name.chars().map(|character| if fits(character) { character } else { '_' });
    format!("{}_{hash}", kept.take(LONGEST - hash.len() - 1).collect::<String>())
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_are_plain_where_they_can_be() {
        assert_eq!(tool(&"my-files".into(), "read_file"), "my-files__read_file");
        assert!(tool(&"My Files".into(), "read.file").starts_with("My_Files__read_file_"));
    }

    #[test]
    fn every_pair_has_a_valid_name_of_its_own() {
        let (long, longer) = ("x".repeat(70), "x".repeat(71));
        let parts =
            ["a", "b", "a_", "_b", "a__b", "b__b", "a b", "a.b", "a_b", "1", "", "天気", "時間", &long, &longer];
        let mut seen = HashSet::new();
        for server in parts {
            for original in parts {
                let name = tool(&server.into(), original);
                assert!(name.len() <= LONGEST && name.chars().all(fits) && name.contains(SEPARATOR), "{name}");
                assert!(name.starts_with(|first: char| first.is_ascii_alphabetic()), "{name}");
                assert!(seen.insert(name), "{server} {original}");
            }
        }
    }
}
