//! Reads one board from a file, undoing what a spreadsheet may have done to it.

use super::shapes::is_error_value;
use crate::error::BoardError;
use crate::puzzle::{Board, Puzzle};
use crate::text::{is_digits, scientific};

/// A set of the kinds of damage in [`DAMAGE`], a bit each.
pub type Damage = u8;

const DAMAGE: [&str; 3] = ["a lost leading zero", "a number format", "a leading apostrophe"];
const LOST_ZERO: Damage = 1;
const NUMBER_FORMAT: Damage = 2;
const APOSTROPHE: Damage = 4;

/// The board in `text`, and what had to be undone to find it.
pub fn read(puzzle: &Puzzle, text: &str) -> Result<(Board, Damage), BoardError> {
    let text = text.trim();
    let marked_as_text = text.starts_with('\'') && text.matches('\'').count() == 1;
    let mut damage = if marked_as_text { APOSTROPHE } else { 0 };
    let error = match puzzle.parse_board(text) {
        Ok(board) => return Ok((board, damage)),
        Err(_) if is_error_value(text) => {
            let message = "this is a spreadsheet's mark of a formula that failed; mend that cell";
            return Err(BoardError::Syntax { message: message.to_owned() });
        }
        Err(error) => error,
    };
    let number = text.trim_end_matches([',', ';']).trim_matches(['"', '\'']);
    let Some(digits) = plain_digits(number) else { return Err(error) };
    if digits != number {
        damage |= NUMBER_FORMAT;
    }
    let goal = puzzle.goal();
    let zeros = puzzle.tiles(&goal).filter(|&tile| tile == "0").count();
    let lost = puzzle.cells().saturating_sub(digits.len());
    if lost > 0 {
        damage |= LOST_ZERO;
    }
    match puzzle.parse_board(&("0".repeat(lost) + &digits)) {
        Ok(board) if lost <= zeros && (lost == 0 || !digits.starts_with('0')) => {
            Ok((board, damage))
        }
        Err(in_digits) if lost == 0 => Err(in_digits),
        _ => Err(error),
    }
}

/// The digits of a whole number in a spreadsheet's format, if all of them are there.
fn plain_digits(text: &str) -> Option<String> {
    if let Some((digits, in_value)) = scientific(text) {
        // A last 0 may be padding: `1.634050000E+09` has lost as much as `1.63405E+09`.
        return Some(digits).filter(|digits| digits.len() == in_value && !digits.ends_with("00"));
    }
    let whole = match text.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => text,
    };
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    // Three groups of three are more likely rows, which are not to be given another shape.
    let in_thousands = groups[0].len() < 3 && groups[1..].iter().all(|group| group.len() == 3);
    Some(groups.concat()).filter(|digits| (groups.len() == 1 || in_thousands) && is_digits(digits))
}

/// All the damage undone in one input, for a single note.
#[derive(Default)]
pub struct Repairs {
    kinds: Damage,
    boards: u64,
    first_line: u64,
}

impl Repairs {
    pub fn record(&mut self, line: u64, damage: Damage) {
        if self.boards == 0 {
            self.first_line = line;
        }
        self.boards += u64::from(damage != 0);
        self.kinds |= damage;
    }

    /// Adds those of some later text, which has so many lines before it.
    pub fn add(&mut self, later: &Self, lines_before: u64) {
        if self.boards == 0 {
            self.first_line = lines_before + later.first_line;
        }
        self.boards += later.boards;
        self.kinds |= later.kinds;
    }

    pub fn note(&self) -> Option<String> {
        let kinds = (0..DAMAGE.len()).filter(|kind| self.kinds >> kind & 1 == 1);
        let kinds = kinds.map(|kind| DAMAGE[kind]).collect::<Vec<_>>().join(", ");
        let place = match self.boards {
            0 => return None,
            1 => format!("the board on line {}", self.first_line),
            boards => format!("{boards} boards, the first on line {},", self.first_line),
        };
        Some(format!("note: restored {place} from a spreadsheet's damage: {kinds}"))
    }
}
