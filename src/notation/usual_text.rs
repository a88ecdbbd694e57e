//! The quick way between a board and its usual text, on which a batch spends much of its time.

use std::fmt;

use crate::puzzle::{Board, Label, Pose, Poses, Puzzle, TWIST_MARK, Tiles, census};
use crate::simd::{Instructions, LANE, Lane, Simd, with_simd};

impl Puzzle {
    /// A board as text: its tiles run together if each is one character, else apart by spaces.
    /// A tile with a twist of 2 is followed by `+2`.
    pub fn format_board(&self, board: &Board) -> String {
        let mut text = Vec::new();
        self.write_board(board, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// Appends the text of [`format_board`](Self::format_board) to `out`, as UTF-8.
    #[inline]
    pub fn write_board(&self, board: &Board, out: &mut Vec<u8>) {
        match self.extras().sticker_list {
            Some(_) => out.extend(self.board_words(board).join(" ").bytes()),
            None => self.tile_set().write(board, out),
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
        let (_, whole) = self.one_lane.as_ref().filter(|_| text.len() == self.cells.len())?;
        // As a number the board stays in registers. As bytes it would be copied, and stall.
        let mut poses = u128::MAX;
        let mut counted = 0;
        for &byte in text.iter().rev() {
            let pose = self.label_of_byte[usize::from(byte)] as u8;
            poses = poses << 8 | u128::from(pose);
            counted += census(pose);
        }
        // The sign fills the upper byte, so what lies past the last cell becomes `NO_POSE`.
        let poses = Poses::from_slice(&poses.to_le_bytes().map(|pose| pose as i8 as Pose));
        (counted == *whole).then_some(Board { poses, fingerprint: self.goal.fingerprint })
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

    #[inline]
    pub fn write(&self, board: &Board, out: &mut Vec<u8>) {
        if let Some((bytes, _)) = &self.one_lane {
            let poses = &board.poses[..LANE];
            let end = out.len() + self.cells.len();
            with_simd!(Instructions::best(), |simd| {
                // Narrowed here, the poses stay in a register. Through memory they would stall.
                let poses: Lane = std::array::from_fn(|cell| poses[cell] as u8 % 16);
                out.extend_from_slice(&simd.pick(bytes, &poses));
            });
            return out.truncate(end);
        }
        for (cell, &pose) in board.poses.iter().take(self.cells.len()).enumerate() {
            if cell > 0 && !self.runs_together {
                out.push(b' ');
            }
            out.extend_from_slice(self.label(pose).as_bytes());
            if self.twist(pose) > 0 {
                out.extend(format!("{TWIST_MARK}{}", self.twist(pose)).bytes());
            }
        }
    }
}
