//! What a GGUF file's name says about it, by the conventions of those who publish them.

/// The parts that may follow a quantisation's first word, as in `Q4_K_M` and `IQ2_XXS`.
const QUANTISATION_SUFFIXES: [&str; 12] = ["0", "1", "4", "8", "K", "S", "M", "L", "XL", "XS", "XXS", "NL"];

/// Of the small models that only guess ahead for a large one. As in llama.cpp, only in lower case.
const DRAFT_MARKS: [&str; 4] = ["mtp-", "dflash-", "eagle3-", "dspark-"];

/// Words that do not tell one model from another.
const FILLERS: [&str; 5] = ["MMPROJ", "MODEL", "GGML", "UD", "I1"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name<'a> {
    /// Without the ending and the shard's number.
    pub stem: &'a str,
    /// Counted from 1. A model in one file is its own only shard.
    pub shard: u32,
    pub shards: u32,
}

impl<'a> Name<'a> {
    /// `None` for what is no GGUF file.
    pub(crate) fn parse(file_name: &'a str) -> Option<Self> {
        let (stem, ending) = file_name.rsplit_once('.')?;
        let whole = Self { stem, shard: 1, shards: 1 };
        ending.eq_ignore_ascii_case("gguf").then(|| Self::parse_shard(stem).unwrap_or(whole))
    }

    /// `stem-00001-of-00003`
    fn parse_shard(text: &'a str) -> Option<Self> {
        let number = |digits: &str| digits.parse().ok().filter(|_| digits.len() == 5);
        let (rest, shards) = text.rsplit_once("-of-")?;
        let (stem, shard) = rest.rsplit_once('-')?;
        Some(Self { stem, shard: number(shard)?, shards: number(shards)? })
    }

    /// Whether llama-server can be started on this file.
    pub(crate) fn is_model(self) -> bool {
        let is_helper = self.is_projector() || DRAFT_MARKS.iter().any(|mark| self.stem.contains(mark));
        self.shard == 1 && !is_helper && words(self.stem).last().is_some_and(|word| word != "IMATRIX")
    }

    pub(crate) fn is_shard_of(self, model: Self) -> bool {
        (self.stem, self.shards) == (model.stem, model.shards)
    }

    /// The file among `neighbours` that lets this model see. A wrong one keeps the model from loading, so it has to
    /// be named after this model, or after none while no other model is around.
    pub(crate) fn projector<T>(self, neighbours: &'a [(Self, T)]) -> Option<&'a T> {
        let family = self.family();
        let is_alone = neighbours.iter().all(|(other, _)| !other.is_model() || other.family() == family);
        neighbours
            .iter()
            .filter(|(other, _)| other.is_projector())
            .map(|(other, file)| (other.family(), quantisation(other.stem), file))
            .filter(
                |(named, ..)| if named.is_empty() { is_alone } else { named.iter().all(|word| family.contains(word)) },
            )
            .max_by_key(|(named, precision, _)| (named.len(), precision.as_deref() == Some("F16")))
            .map(|(.., file)| file)
    }

    fn is_projector(self) -> bool {
        words(self.stem).any(|word| word == "MMPROJ")
    }

    /// The words that all quantisations of one model have in common.
    fn family(self) -> Vec<String> {
        words(self.stem)
            .take_while(|word| !starts_quantisation(word))
            .filter(|word| !FILLERS.contains(&word.as_str()))
            .collect()
    }
}

/// The last quantisation named in `text`, spelt like `Q4_K_M`.
pub(crate) fn quantisation(text: &str) -> Option<String> {
    let words: Vec<_> = words(text).collect();
    let start = words.iter().rposition(|word| starts_quantisation(word))?;
    let suffixes = words[start + 1..].iter().take_while(|word| QUANTISATION_SUFFIXES.contains(&word.as_str())).count();
    Some(words[start..=start + suffixes].join("_"))
}

fn starts_quantisation(word: &str) -> bool {
    ["Q", "IQ", "TQ", "F", "BF", "FP", "MXFP"]
        .iter()
        .filter_map(|prefix| word.strip_prefix(prefix))
        .any(|bits| bits.parse::<u8>().is_ok())
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_uppercase)
}
