//! The keys of a JSON puzzle file that its reader has no use for.

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::Error;
use crate::text::quoted;

/// These only describe a puzzle. Any other might change what it is.
const HARMLESS: [&str; 8] =
    ["$schema", "name", "title", "description", "comment", "author", "source", "license"];

#[derive(Deserialize)]
pub(super) struct OtherKeys(IndexMap<String, IgnoredAny>);

impl OtherKeys {
    pub fn require_harmless(&self) -> Result<(), Error> {
        let is_a_remark = |key: &str| key.starts_with(['_', '/']) || HARMLESS.contains(&key);
        self.0.keys().find(|key| !is_a_remark(key)).map_or(Ok(()), |key| {
            Err(Error::definition(format!(
                "the key {} is unknown; take it out if it does not change the puzzle",
                quoted(key)
            )))
        })
    }
}
