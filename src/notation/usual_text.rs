//! The quick way between a board and its usual text, on which a batch spends much of its time.

use std::fmt;
use std::io::Write;

use crate::puzzle::{Board, Label, NO_POSE, Poses, Puzzle, TWIST_MARK, Tiles, census};
use crate::simd::LANE;

impl Puzzle {
    /// A board as text: its tiles run together if each is one character, else apart by spaces.
    /// A tile with a twist of 2 is followed by `+2`.
    pub fn format_board(&self, board: &Board) -> String {
        let mut text = Vec::new();
        self.write_board(board, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// Appends the text of [`format_board`](Self::format_board) to `out`, as UTF-8.
    #[inline(always)]
    pub fn write_board(&self, board: &Board, out: &mut Vec<u8>) {
        match self.extras().sticker_list {
            Some(_) => out.extend(self.board_words(board).join(" ").bytes()),
            None => self.tile_set().write(board, out),
        }
    }

    /// Appends a board's [words](Self::board_words) to `out`, apart by spaces.
    #[inline]
    pub fn write_board_words(&self, board: &Board, out: &mut Vec<u8>) {
        let tiles = self.tile_set();
        match &tiles.one_lane {
            _ if self.lists_stickers() || !tiles.runs_together => self.write_board(board, out),
            Some((bytes, _)) => {
                let poses = board.poses.iter().take(self.cells());
                out.extend(poses.flat_map(|&pose| [bytes[usize::from(pose) % LANE], b' ']));
                out.pop();
            }
            None => out.extend(self.board_words(board).join(" ").bytes()),
        }
    }
}

/// The name, the goal and the metric: `eight (goal 123804765, step metric)`.
impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} (goal {}, {} metric)",
            self.name(),
            self.format_board(&self.goal()),
            self.metric()
        )
    }
}

impl Tiles {
    /// Reads one form that [`write`](Self::write) gives.
    #[inline(always)]
    pub fn read_run_together(&self, text: &[u8]) -> Option<Board> {
        let mut board = self.unfilled_board();
        self.fill_run_together(text, &mut board).then_some(board)
    }

    /// Room for a board of up to 16 cells.
    #[inline(always)]
    pub fn unfilled_board(&self) -> Board {
        let poses = Poses::from_buf_and_len([NO_POSE; _], LANE);
        Board { poses, fingerprint: self.goal.fingerprint }
    }

    /// Reads a character a tile into an [unfilled board](Self::unfilled_board), and says whether
    /// that made a board. A batch fills each where it will lie: to copy fresh poses would stall.
    #[inline(always)]
    pub fn fill_run_together(&self, text: &[u8], board: &mut Board) -> bool {
        let Some((_, whole)) = self.one_lane.as_ref().filter(|_| text.len() == self.cells.len())
        else {
            return false;
        };
        let mut counted = 0;
        for (pose, &byte) in board.poses.iter_mut().zip(text) {
            *pose = self.label_of_byte[usize::from(byte)];
            counted += census(*pose as u8);
        }
        counted == *whole
    }

    /// The board whose tiles have these numbers, a number a cell, and no twists.
    #[inline]
    pub fn read_numbers(&self, numbers: &[impl Copy + Into<i64>]) -> Option<Board> {
        let mut digits = [0; 16];
        if self.one_lane.is_some() && numbers.iter().all(|&number| (0..10).contains(&number.into()))
        {
            digits
                .iter_mut()
                .zip(numbers)
                .for_each(|(digit, &number)| *digit = b'0' + number.into() as u8);
            return self.read_run_together(digits.get(..numbers.len())?);
        }
        self.upright(numbers.iter().map(|&number| {
            let number = u16::try_from(number.into()).ok().filter(|&number| number < 1000)?;
            let digits =
                [number / 100, number / 10 % 10, number % 10].map(|digit| b'0' + digit as u8);
            self.label_number(&digits[2 - number.checked_ilog10().unwrap_or(0) as usize..])
        }))
    }

    /// Reads the other form that [`write`](Self::write) gives, if no tile is twisted.
    pub fn read_spaced(&self, text: &str) -> Option<Board> {
        self.upright(
            text.as_bytes().split(|&byte| byte == b' ').map(|label| self.label_number(label)),
        )
    }

    /// The board with these labels and no twists, if there is one.
    #[inline]
    fn upright(&self, mut labels: impl Iterator<Item = Option<Label>>) -> Option<Board> {
        let mut poses = self.no_poses();
        let is_plain =
            self.poses.len() == self.labels.len() && self.cells.iter().all(|cell| cell.0 == 1);
        for (cell, pose) in poses[..self.cells.len()].iter_mut().enumerate() {
            let label = labels.next()??;
            *pose = if is_plain { label } else { self.tile_on(cell, label)?.first_pose };
        }
        self.board(poses).filter(|_| labels.next().is_none())
    }

    #[inline(always)]
    pub fn write(&self, board: &Board, out: &mut Vec<u8>) {
        if let Some((bytes, _)) = &self.one_lane {
            let poses = board.poses.iter().take(self.cells.len());
            return out.extend(poses.map(|&pose| bytes[usize::from(pose) % LANE]));
        }
        self.write_labels(board, out);
    }

    fn write_labels(&self, board: &Board, out: &mut Vec<u8>) {
        for (cell, &pose) in board.poses.iter().take(self.cells.len()).enumerate() {
            if cell > 0 && !self.runs_together {
                out.push(b' ');
            }
            out.extend_from_slice(self.label(pose).as_bytes());
            if self.twist(pose) > 0 {
                write!(out, "{TWIST_MARK}{}", self.twist(pose)).expect("memory takes any write");
            }
        }
    }
}
