//! The links of permtable's own page: those that set an exercise, and those that hand one in.

/// A game, as the part of an address after its `#`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageLink {
    /// The problem's id, such as `eight` or `slide-3x3;metric=multi`.
    pub problem: String,
    /// The start.
    pub from: String,
    /// The names of the moves that were made, apart by commas.
    pub moves: String,
}

impl PageLink {
    /// The first such link in some text.
    pub fn find(text: &str) -> Option<Self> {
        let fragment = text.split_whitespace().find_map(|word| {
            word.split_once('#')
                .map(|(_, fragment)| fragment)
                .filter(|fragment| fragment.contains("problem="))
        })?;
        let fragment = fragment.trim_end_matches(['>', '"', '.']);
        let value = |key: &str| {
            form_urlencoded::parse(fragment.as_bytes())
                .find(|(own, _)| own == key)
                .map(|(_, value)| value.into_owned())
        };
        Some(Self {
            problem: value("problem")?,
            from: value("from").unwrap_or_default(),
            moves: value("moves").unwrap_or_default(),
        })
    }

    /// The address that opens its start on a page, with hints and solvers off.
    pub fn exercise(&self, page: &str, number: usize) -> String {
        let pairs =
            [("problem", &self.problem), ("from", &self.from), ("exercise", &number.to_string())];
        let fragment = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
        format!("{}#{fragment}", page.split('#').next().unwrap_or_default().replace(' ', "%20"))
    }

    /// Why it is no answer to an exercise in the problem of this name, if it is not.
    pub(crate) fn mismatch(&self, name: &str, has_the_start: bool) -> Option<String> {
        use crate::text::quoted;
        // The id of a file's puzzle is its table's name.
        let is_its = |id: &str| {
            id.eq_ignore_ascii_case(name)
                || ["-step-", "-multi-"].iter().any(|metric| id.contains(metric))
        };
        match self.problem.split(';').next().is_some_and(is_its) {
            false => Some(format!("the link is for {}, not {name}", quoted(&self.problem))),
            true if has_the_start => None,
            true => Some(format!(
                "the link is for another exercise, which starts from {}",
                quoted(&self.from)
            )),
        }
    }
}
