//! Another program's names for a puzzle's moves, where some of those mean other moves here.

#[derive(Debug)]
pub(crate) struct Dialect {
    /// Each of its own names, and the puzzle's name for that move.
    words: &'static [(&'static str, &'static str)],
    /// What to say of moves that were read in it, and of moves that could have been.
    pub used: &'static str,
    pub passed_over: &'static str,
}

/// The random-state and old-style scrambles of csTimer, for the megaminx and the kilominx.
pub(crate) const CSTIMER_MINX: Dialect = Dialect {
    words: &[("DR", "FR"), ("DL", "FL"), ("DBR", "DR"), ("DBL", "DL")],
    used: "DBR and DBL are csTimer's names, so its DR and DL were read as the sides that are FR and FL here; in the answer, DR and DL are its DBR and DBL",
    passed_over: "DR and DL were read as the lower back sides, as in cubing.js; for a scramble of csTimer, write FR and FL for them",
};

/// The runs of letters in a text, and what lies between them.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_a_word = text.chars().next()?.is_alphabetic();
        let end = text.find(|c: char| c.is_alphabetic() != is_a_word).unwrap_or(text.len());
        let run;
        (run, text) = text.split_at(end);
        Some(run)
    })
}

impl Dialect {
    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|&(own, _)| own == word)
    }

    fn means(&self, word: &str) -> bool {
        self.words.iter().any(|&(_, meant)| meant == word)
    }

    /// Whether a text has a name that only the dialect has, and none that only the puzzle has.
    pub fn is_used_in(&self, text: &str) -> bool {
        runs(text).any(|word| self.has(word) && !self.means(word)) && !self.is_ruled_out(text)
    }

    /// Whether a text would mean something else in the dialect.
    pub fn could_be_used_in(&self, text: &str) -> bool {
        runs(text).any(|word| self.has(word)) && !self.is_ruled_out(text)
    }

    fn is_ruled_out(&self, text: &str) -> bool {
        runs(text).any(|word| self.means(word) && !self.has(word))
    }

    pub fn translated(&self, text: &str) -> String {
        let meaning =
            |word| self.words.iter().find(|&&(own, _)| own == word).map_or(word, |own| own.1);
        runs(text).map(meaning).collect()
    }
}
