//! The big cubes, the minxes and the FTO: their lengths in a given time, beside their specialists'.

use std::path::Path;

use crate::phases::solving;
use crate::timing::{Folder, Job};
use crate::{Bench, GEN};

/// Each puzzle, its number of boards, and the seconds that it is given for each.
const RUNS: [(&str, usize, &[f64]); 7] = [
    ("cube-4x4x4", 40, &[0.15, 1.0]),
    ("cube-5x5x5", 12, &[5.0]),
    ("cube-6x6x6", 3, &[5.0, 30.0]),
    ("cube-7x7x7", 3, &[5.0, 30.0]),
    ("megaminx", 30, &[1.0]),
    ("kilominx", 20, &[1.0]),
    ("fto", 20, &[1.0]),
];

impl Bench {
    /// `specialists` is a folder with a program for each puzzle that has one, under the puzzle's name.
    pub fn big_solids(&mut self, specialists: Option<&Path>) {
        for (puzzle, count, times) in RUNS {
            let folder = Folder::new();
            let boards = folder.random_boards(puzzle, count, "--show facelets");
            folder.write("board", boards.lines().next().unwrap_or_default());
            let making = Job::new(GEN, &format!("{puzzle} --quick"));
            let set_up = folder.medians(1, [Some(solving(puzzle, "")), Some(making)]);
            let [first, making] = set_up.map(Option::unwrap_or_default);
            let times = times.iter().filter(|&&seconds| self.has_patience || seconds < 10.0);
            let mut figures = Vec::from_iter(times.map(|seconds| {
                let mean = folder.mean_length(puzzle, &boards, &format!("--max-time {seconds}"));
                format!("{mean:.1} moves in {seconds} s")
            }));
            if let Some(program) =
                specialists.map(|own| own.join(puzzle)).filter(|own| own.exists())
            {
                folder.write("boards", &boards);
                let [moves, seconds] =
                    means(&folder.output_of(&Job::new(program, "").reading("boards")));
                figures.push(format!("its specialist {moves:.1} in {seconds:.2} s"));
            }
            let figures = figures.join(", ");
            self.remark(format!(
                "{puzzle}, {count} boards: {figures}; a first answer in {first:.1} s; its tables in {making:.1} s"
            ));
        }
    }
}

/// The means of the two numbers on each line.
fn means(output: &str) -> [f64; 2] {
    let column = |at: usize| output.lines().map(move |line| line.split(' ').nth(at).unwrap());
    [0, 1].map(|at| {
        column(at).map(|own| own.parse::<f64>().unwrap()).sum::<f64>() / column(at).count() as f64
    })
}
