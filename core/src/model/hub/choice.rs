//! Choosing one model among a repository's GGUF files.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Error;
use super::repository::Listed;
use crate::model::llama::name::{Name, quantisation};

/// The best balance of size and quality first.
const PREFERRED: [&str; 11] =
    ["Q4_K_M", "Q4_K_S", "Q4_K_XL", "Q4_K", "IQ4_XS", "Q4_0", "MXFP4", "Q5_K_M", "Q5_K_S", "Q6_K", "Q8_0"];

pub(crate) struct Choice<'a> {
    name: Name<'a>,
    pub first: &'a Listed,
    shards: Vec<&'a Listed>,
    projector: Option<&'a Listed>,
}

impl<'a> Choice<'a> {
    /// `None` where there is no GGUF model. `variant` is a quantisation or a file's name.
    pub(crate) fn among(files: &'a [Listed], variant: Option<&str>) -> Result<Option<Self>, Error> {
        let named: Vec<_> = files.iter().filter_map(|file| Some((Name::parse(file.name())?, file))).collect();
        let mut models: Vec<_> = named.iter().filter_map(|(name, file)| Self::complete(*name, file, &named)).collect();
        if let Some(variant) = variant.filter(|_| !models.is_empty()) {
            let available: BTreeSet<_> = models.iter().map(Self::label).collect();
            models.retain(|model| model.is_variant(variant));
            if models.is_empty() {
                return Err(Error::NoVariant { wanted: variant.to_owned(), available: Vec::from_iter(available) });
            }
        }
        Ok(models.into_iter().min_by_key(Self::rank).map(|model| model.with_projector(&named)))
    }

    /// One for each quantisation, as its name picks it, with the bytes of all its files. The smallest first.
    pub(crate) fn variants(files: &'a [Listed]) -> Vec<(String, u64)> {
        let named: Vec<_> = files.iter().filter_map(|file| Some((Name::parse(file.name())?, file))).collect();
        let labels = BTreeSet::from_iter(
            named.iter().filter_map(|(name, file)| Some(Self::complete(*name, file, &named)?.label())),
        );
        let sized = |label: String| {
            let files = Self::among(files, Some(&label)).ok()??.files();
            Some((label, files.iter().fold(0, |bytes: u64, file| bytes.saturating_add(file.size))))
        };
        let mut variants = Vec::from_iter(labels.into_iter().filter_map(sized));
        variants.sort_by_key(|(_, bytes)| *bytes);
        variants
    }

    /// The first shard comes last, so that the model is not listed before all of it is there.
    pub(crate) fn files(&self) -> Vec<&'a Listed> {
        self.projector.into_iter().chain(self.shards.iter().rev().copied()).collect()
    }

    fn complete(name: Name<'a>, first: &'a Listed, named: &[(Name<'a>, &'a Listed)]) -> Option<Self> {
        if !name.is_model() {
            return None;
        }
        let belongs = |(other, file): &&(Name<'_>, &Listed)| other.is_shard_of(name) && file.folder() == first.folder();
        let shards: Vec<_> = named.iter().filter(belongs).map(|(_, file)| *file).collect();
        (shards.len() == name.shards as usize).then_some(Self { name, first, shards, projector: None })
    }

    fn with_projector(self, named: &[(Name<'a>, &'a Listed)]) -> Self {
        let is_near = |file: &Listed| [self.first.folder(), ""].contains(&file.folder());
        let near: Vec<_> = named.iter().copied().filter(|(name, file)| !name.is_model() && is_near(file)).collect();
        Self { projector: self.name.projector(&near).copied(), ..self }
    }

    fn is_variant(&self, variant: &str) -> bool {
        match Name::parse(variant) {
            Some(file) => file.stem.eq_ignore_ascii_case(self.name.stem),
            None => quantisation(variant).is_some_and(|wanted| wanted == self.label()),
        }
    }

    /// What a user would put after the colon to get this model.
    pub(crate) fn label(&self) -> String {
        quantisation(self.name.stem).unwrap_or_else(|| self.first.name().to_owned())
    }

    /// Of two files in a preferred quantisation, the smaller is a draft model for the larger. Where none is
    /// preferred, the smallest is the likeliest to fit.
    fn rank(&self) -> (usize, Reverse<u64>, u64) {
        let bytes = self.shards.iter().fold(0, |bytes: u64, file| bytes.saturating_add(file.size));
        match PREFERRED.iter().position(|preferred| *preferred == self.label()) {
            Some(place) => (place, Reverse(bytes), 0),
            None => (PREFERRED.len(), Reverse(0), bytes),
        }
    }
}
