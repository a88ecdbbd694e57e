//! What to make of a line. The rules are tried in order, and the first that fits takes it.

use super::goals::GoalField;
use super::parser::Parser;
use super::record::{Field, Record};
use super::shapes::{is_empty, is_left_open, own_output, without_comment};
use super::window::{Line, Stop, Window};

/// The rules for a line that is no board as it stands. Each gives the bytes that it took, if any.
type Rule<'a> = fn(&mut Parser<'a>, Window, Line) -> Result<Option<usize>, Stop>;

impl<'a> Parser<'a> {
    /// The fast path: takes whole lines for as long as each is a board and nothing else.
    pub(super) fn clean_lines(&mut self, text: &str, wanted: usize) -> usize {
        let is_plain = self.settings.column.is_none()
            && self.settings.scrambles.is_none()
            && !self.settings.pairs
            && !self.settings.answers;
        let is_clean = is_plain && self.has_board && self.label.is_none() && self.pairing.is_idle();
        let Some(puzzle) = self.settings.puzzle().filter(|_| is_clean) else { return 0 };
        let mut rest = text;
        let mut length = 0;
        let first_line = self.line;
        while self.records.len() < wanted {
            // Clean lines are all of one length, so the last line says where this one ends.
            let is_alike = rest.as_bytes().get(length) == Some(&b'\n') && length == puzzle.cells();
            if !is_alike {
                let Some(end) = memchr::memchr(b'\n', rest.as_bytes()) else { break };
                length = end;
            }
            // These may begin a comment, a label or a spreadsheet's damage.
            let is_doubtful = !is_alike
                && rest.starts_with(|c: char| {
                    "'\n/#".contains(c) || c.is_alphabetic() && rest[..length].contains(['=', '('])
                });
            match puzzle.parse_board(&rest[..length]) {
                Ok(board) if !is_doubtful => {
                    self.records.push(Record { line: self.line, board: Ok(board), extras: None });
                }
                _ => break,
            }
            self.line += 1;
            rest = &rest[length + 1..];
        }
        self.delivered += self.line - first_line;
        text.len() - rest.len()
    }

    pub(super) fn line_step(&mut self, window: Window) -> Result<usize, Stop> {
        let opens_value = window.text.trim_start_matches([' ', '\t']).starts_with(['[', '{']);
        let Some(line) = window.line_at(0)? else {
            let opens_list = opens_value || self.opens_list(window.within_limit());
            return if opens_list {
                self.value_step(window)
            } else {
                Ok(self.reject_long_line(window.text))
            };
        };
        let content = without_comment(line.text);
        if is_empty(line.text) || is_empty(content) && !self.may_be_header(line.text) {
            return Ok(line.end);
        }
        let on_their_own: [Rule<'a>; 10] = [
            Self::numbered_header,
            Self::whole_board,
            Self::timer_line,
            Self::ksolve_option,
            Self::net,
            Self::start_and_goal,
            Self::size_line,
            Self::grid,
            Self::count_line,
            Self::scramble_block,
        ];
        let with_words: [Rule<'a>; 3] =
            [Self::labelled_board, Self::label_above, Self::board_and_answer];
        if self.settings.puzzle().is_none() {
            return self.line_of_answers(window, line);
        } else if self.settings.column.is_none()
            && let Some(taken) = self.first_of(&on_their_own, window, line)?
        {
            return Ok(taken);
        } else if opens_value || self.opens_list(content) {
            return self.value_step(window);
        } else if let Some(taken) = self.find_header(window)? {
            return Ok(taken);
        } else if is_empty(content) {
            return Ok(line.end);
        } else if is_left_open(content) {
            return self.value_step(window);
        } else if let Some(taken) = self.first_of(&with_words, window, line)? {
            return Ok(taken);
        }
        self.accept(content, &[], Vec::new());
        Ok(line.end)
    }

    /// Where no board need be given, a line is a header, an object, or just an answer.
    fn line_of_answers(&mut self, window: Window, line: Line) -> Result<usize, Stop> {
        let opening: String = window.within_limit().split_whitespace().take(2).collect();
        if opening.starts_with('{') || opening.starts_with("[{") {
            return self.value_step(window);
        } else if let Some(taken) = self.find_header(window)? {
            return Ok(taken);
        } else if self.has_board || !self.settings.names_the_answers(line.text) {
            let (state, moves) = line
                .text
                .split_once('\t')
                .filter(|(state, _)| self.is_board(state))
                .unwrap_or(("", line.text));
            self.accept(state, &[], self.answer_column(moves));
        }
        Ok(line.end)
    }

    fn first_of(
        &mut self,
        rules: &[Rule<'a>],
        window: Window,
        line: Line,
    ) -> Result<Option<usize>, Stop> {
        rules.iter().find_map(|rule| rule(self, window, line).transpose()).transpose()
    }

    /// A board alone, or a line that `lookup batch` printed.
    fn whole_board(&mut self, _: Window, line: Line) -> Result<Option<usize>, Stop> {
        let content = without_comment(line.text);
        if let Some((board, moves)) = own_output(line.text) {
            self.accept(board, &[], self.answer_column(moves));
        } else if self.is_board(content) {
            self.label_from_code(content);
            self.accept(content, &[], self.answer_column(""));
        } else {
            return Ok(None);
        }
        Ok(Some(line.end))
    }

    /// Two boards, with perhaps the puzzle's size before them and an arrow between.
    fn start_and_goal(&mut self, _: Window, line: Line) -> Result<Option<usize>, Stop> {
        let is_arrow = |word: &&str| ["->", "=>", "→", "to", "|", ";"].contains(word);
        let words: Vec<&str> =
            without_comment(line.text).split_whitespace().filter(|word| !is_arrow(word)).collect();
        for sized in (0..3.min(words.len()))
            .filter(|&sized| sized == 0 || self.is_size(&words[..sized].join(" ")))
        {
            let (start, goal) = words[sized..].split_at((words.len() - sized) / 2);
            let (start, goal) = (start.join(" "), goal.join(" "));
            if self.settings.scrambles.is_none()
                && [&start, &goal].iter().all(|text| self.is_plain_board(text))
            {
                self.note_once("two boards on a line were read as a start and its goal");
                self.accept(&start, &[GoalField::certain(&goal)], Vec::new());
                return Ok(Some(line.end));
            }
        }
        Ok(None)
    }

    /// Where answers are graded, a board and then its moves.
    fn board_and_answer(&mut self, _: Window, line: Line) -> Result<Option<usize>, Stop> {
        let content = without_comment(line.text);
        let mut cuts = content
            .match_indices([' ', '\t', ':'])
            .take(if self.settings.answers { 200 } else { 0 })
            .map(|(at, _)| at);
        let Some(cut) = cuts.find(|&at| self.is_plain_board(&content[..at])) else {
            return Ok(None);
        };
        self.accept(&content[..cut], &[], self.answer_column(content[cut + 1..].trim()));
        Ok(Some(line.end))
    }

    /// Whether text is a board as it stands, with nothing to repair.
    fn is_plain_board(&self, text: &str) -> bool {
        self.settings.puzzle().is_some_and(|puzzle| puzzle.parse_board(text).is_ok())
    }

    fn answer_column(&self, moves: &str) -> Vec<(String, Field)> {
        Vec::from_iter(
            self.settings.answers.then(|| ("answer".to_owned(), Field::Text(moves.to_owned()))),
        )
    }
}
