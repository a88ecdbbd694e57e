//! Objects in strict JSON whose keys alone say which value is the board. They are read in place.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::brackets::MAX_NESTING;
use super::events::is_an_event_field;
use super::objects::strict;
use super::record::{Field, refill};
use super::settings::Settings;
use super::shapes::{OPENERS, names_a_goal};

/// Its keys, and the text of each one's value.
pub(super) struct PlainObject<'t>(SmallVec<[(&'t str, &'t str); 8]>);

/// The keys of the last object. Most objects of a file have the same, so they are judged only once.
#[derive(Default)]
pub(super) struct PlainKeys {
    names: Vec<String>,
    /// The place of the board's key, if the keys are plain.
    board: Option<usize>,
}

/// What stands in the string at the start of the text, if that has no escape.
pub(super) fn plain_string(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('"')?;
    let end = rest.bytes().position(|byte| byte == b'"' || byte == b'\\' || byte < b' ')?;
    rest[end..].starts_with('"').then(|| &rest[..end])
}

impl<'t> PlainObject<'t> {
    /// The object at the start of the text, and where it ends.
    pub fn at(text: &'t str) -> Option<(Self, usize)> {
        text.starts_with('{').then_some(())?;
        let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Self>();
        let object = objects.next()?.ok()?;
        let may_be_too_deep = |&(_, json): &(&str, &str)| {
            json.starts_with(OPENERS) && json.matches(OPENERS).count() >= MAX_NESTING
        };
        (!object.0.iter().any(may_be_too_deep)).then_some((object, objects.byte_offset()))
    }

    /// A value as a spreadsheet would hold it.
    pub fn text_of(&self, at: usize) -> Option<Cow<'t, str>> {
        let (_, json) = self.0[at];
        Some(match plain_string(json) {
            Some(text) => text.into(),
            None if json.starts_with('"') => serde_json::from_str::<String>(json).ok()?.into(),
            None if json.starts_with(OPENERS) => strict(json).into(),
            None => json.into(),
        })
    }

    /// Makes `columns` the entries other than the board's.
    pub fn fill_others(&self, board: usize, columns: &mut Vec<(String, Field)>) -> Option<()> {
        let others = self.0.iter().enumerate().filter(|&(at, _)| at != board);
        refill(
            columns,
            others.map_while(|(at, &(key, json))| {
                let kind = if json.starts_with('"') { Field::Text } else { Field::Json };
                Some((key, kind, self.text_of(at)?))
            }),
        );
        (columns.len() + 1 == self.0.len()).then_some(())
    }
}

impl PlainKeys {
    /// The place of the one key that names the board, unless another key has a bearing on it.
    pub fn of_the_board(&mut self, settings: &Settings, object: &PlainObject) -> Option<usize> {
        let keys = || object.0.iter().map(|&(key, _)| key);
        if !keys().eq(&self.names) {
            self.names = keys().map(String::from).collect();
            let orbits = &settings.puzzle()?.extras().set_names;
            let has_a_bearing =
                |key: &String| names_a_goal(key) || is_an_event_field(key) || orbits.contains(key);
            let are_plain = !self.names.iter().any(has_a_bearing)
                && indexmap::IndexSet::<&str>::from_iter(keys()).len() == self.names.len();
            let mut named =
                (0..self.names.len()).filter(|&at| settings.is_board_name(&self.names[at]));
            self.board = named.next().filter(|_| are_plain && named.next().is_none());
        }
        self.board
    }
}

impl<'t> Deserialize<'t> for PlainObject<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(SmallVec::new()))
    }
}

impl<'t> Visitor<'t> for PlainObject<'t> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry::<&str, &RawValue>()? {
            self.0.push((key, value.get()));
        }
        Ok(self)
    }
}
