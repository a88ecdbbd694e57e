//! `--quick` by phases: its tables, its time to a given length, and its lengths in a second.

use std::path::{Path, PathBuf};

use crate::large::known;
use crate::timing::{Folder, Job};
use crate::{Bench, GEN, LOOKUP, peers};

impl Bench {
    /// `min2phase` solves the facelets in its argument in at most 21 moves.
    pub fn quick_cubes(&mut self, min2phase: Option<PathBuf>, rob: Option<PathBuf>) {
        let text = known("cube-random.txt");
        let cubes = Vec::from_iter(text.lines().skip(1));
        let in_21 = |options: &str| {
            Job::new(
                LOOKUP,
                &format!("-p cube-3x3x3 {} --quick --max-depth 21 {options}", cubes[0]),
            )
        };
        // No folder can be made within a file, so this run finds no tables and saves none.
        self.folder.write("no-folder", "");
        let theirs = min2phase.map(|program| Job::new(program, cubes[0]));
        let [cold, theirs] =
            self.folder.medians(7, [Some(in_21("--dir no-folder/tables")), theirs]);
        self.report("a cube in 21, with no tables", cold, &[("min2phase", theirs)]);
        let making = Job::new(GEN, "cube-3x3x3 --quick --force");
        let [making, stored] = self.folder.medians(3, [Some(making), Some(in_21("").repeated(20))]);
        self.report("the same, with stored tables", stored, &[("min2phase", theirs)]);

        // It does not end with its input, so each input ends with an order that it refuses.
        let refused = "solve nothing\n";
        self.folder.write("none", refused);
        let two_phase = |options: &str, input| {
            let job = Job::new(rob.as_ref()?, &format!("-t 1 -m 600000 {options}"));
            Some(job.reading(input).until_it_prints("Face-error"))
        };
        // Its first run makes its tables.
        let [set_up] = self.folder.medians(1, [two_phase("", "none")]);
        self.report("gen cube-3x3x3 --quick", making, &[("rob-twophase", set_up)]);
        for (count, most) in [(1000, 20), (200, 19)] {
            self.folder.write("cubes", &(cubes[..count].join("\n") + "\n"));
            let orders = cubes[..count].iter().map(|cube| format!("solve {cube}\n"));
            self.folder.write("orders", &(String::from_iter(orders) + refused));
            let ours = Job::new(
                LOOKUP,
                &format!("batch cubes -p cube-3x3x3 --quick --max-depth {most} --threads 1"),
            );
            let [theirs] = self.folder.medians(1, [two_phase(&format!("-l {most}"), "orders")]);
            let theirs = theirs.map(|_| peers::two_phase_seconds(&self.folder.last_output()));
            let [ours] = self.folder.medians(1, [Some(ours)]);
            assert!(self.lengths().iter().all(|&length| length <= most));
            self.report(
                &format!("{count} cubes in {most}, 1 thread"),
                ours,
                &[("rob-twophase's searches", theirs)],
            );
        }
    }

    /// For each puzzle: a first answer with no tables, `gen --quick`, and then random boards.
    pub fn phase_lengths(&mut self, samples: Option<&Path>) {
        let other = known("cube-random.txt").lines().last().unwrap_or_default().to_owned();
        let cubes = [
            "",
            "--moves R,F,D,L,B",
            "--moves U,R,F,D,L,B,M,E,S",
            "--metric step",
            "--goal oll",
            &format!("--goal {other}"),
        ];
        let mut puzzles = Vec::from_iter(cubes.map(|options| format!("cube-3x3x3 {options}")));
        for name in ["3x3x3", "4x4x4obtm", "megaminx", "kilominx", "FTO"] {
            puzzles.extend(
                samples.map(|own| own.join(format!("main/{name}.tws")).display().to_string()),
            );
        }
        let count = if self.has_patience { 20 } else { 10 };
        for puzzle in &puzzles {
            let folder = Folder::new();
            let boards = folder.random_boards(puzzle, count, "");
            folder.write("board", boards.lines().next().unwrap_or_default());
            let making = Job::new(GEN, &format!("{puzzle} --quick"));
            let times = folder.medians(1, [Some(solving(puzzle, "")), Some(making)]);
            let [first, making] = times.map(Option::unwrap_or_default);
            let mean = folder.mean_length(puzzle, &boards, "");
            self.remark(format!("{puzzle}: a mean of {mean:.1} moves; a first answer in {first:.1} s; its tables in {making:.1} s"));
        }
    }
}

/// A quick solution of the board in the folder's file `board`.
pub fn solving(puzzle: &str, options: &str) -> Job {
    Job::new(LOOKUP, &format!("solve - -p {puzzle} --quick --format json {options}"))
        .reading("board")
}

impl Folder {
    pub fn random_boards(&self, puzzle: &str, count: usize, options: &str) -> String {
        self.output_of(&Job::new(
            LOOKUP,
            &format!("scramble -p {puzzle} --seed 1 --count {count} {options}"),
        ))
    }

    /// Solves each board in a process of its own, so that it has both cores.
    pub fn mean_length(&self, puzzle: &str, boards: &str, options: &str) -> f64 {
        let length = |board: &str| {
            self.write("board", board);
            let answer = self.output_of(&solving(puzzle, options));
            serde_json::from_str::<serde_json::Value>(&answer).unwrap()["length"].as_f64().unwrap()
        };
        boards.lines().map(length).sum::<f64>() / boards.lines().count() as f64
    }
}
