//! `--quick`: the lengths that it finds in a given time, with no stored tables.

use std::path::{Path, PathBuf};

use crate::large::known_rows;
use crate::timing::Job;
use crate::{Bench, LOOKUP};

impl Bench {
    pub fn quick_lengths(&mut self, samples: Option<&Path>, loopsolver: Option<PathBuf>) {
        let boards = known_rows("loopover-5x5.tsv");
        let [theirs] = self.folder.medians(
            1,
            [loopsolver.map(|jar| self.loopsolver(&jar, boards.iter().map(|row| &row[0])))],
        );
        // A quarter of its time, where two boards are solved at once.
        let for_loopover = theirs
            .map_or(0.4, |all| (all / boards.len() as f64 / 4.0 * 2.0 * 100.0).floor() / 100.0);
        theirs.inspect(|all| {
            self.remark(format!("loopsolver takes {:.2} s a board", all / boards.len() as f64));
        });
        for (file, puzzle, seconds, beside) in [
            ("loopover-5x5.tsv", "shift-5x5", for_loopover, "loopsolver"),
            ("slide-5x5.tsv", "slide-5x5", 2.0, "the shortest"),
            ("slide-6x6.tsv", "slide-6x6", 10.0, "DeepCubeA"),
            ("slide-7x7.tsv", "slide-7x7", 10.0, "DeepCubeA"),
        ] {
            let rows = known_rows(file);
            self.folder.write(
                "boards",
                &String::from_iter(rows.iter().map(|row| format!("{}\n", row[0]))),
            );
            self.folder.output_of(&Job::new(
                LOOKUP,
                &format!("batch boards -p {puzzle} --quick --max-time {seconds} --threads 2"),
            ));
            let column = if beside == "the shortest" { 3 } else { 1 };
            let theirs = rows.iter().map(|row| row[column].parse::<f64>().unwrap()).sum::<f64>()
                / rows.len() as f64;
            let ours = self.lengths().iter().sum::<usize>() as f64 / rows.len() as f64;
            self.remark(format!(
                "{puzzle}, {seconds} s a core: a mean of {ours:.1} moves; {beside}, {theirs:.1}"
            ));
        }
        let folders =
            samples.iter().flat_map(|samples| samples.read_dir().into_iter().flatten().flatten());
        let files =
            folders.flat_map(|folder| folder.path().read_dir().into_iter().flatten().flatten());
        let mut puzzles = Vec::from_iter(
            files
                .map(|file| file.path().display().to_string())
                .filter(|name| name.ends_with(".tws")),
        );
        puzzles.retain(|name| {
            permtable::Definition::from_file(name).and_then(permtable::Definition::build).is_ok()
        });
        puzzles.sort();
        puzzles.extend(
            ["topspin-20", "lrx-30", "burnt-30", "shift-8x8", "slide-8x8"].map(String::from),
        );
        let seconds = if self.has_patience { 10 } else { 1 };
        let mut lengths = Vec::new();
        for puzzle in &puzzles {
            let board = self.folder.output_of(&Job::new(
                LOOKUP,
                &format!("scramble -p {puzzle} --walk 1000 --seed 1"),
            ));
            self.folder.write("boards", &board);
            self.folder.output_of(&Job::new(
                LOOKUP,
                &format!("batch boards -p {puzzle} --quick --max-time {seconds} --threads 2"),
            ));
            lengths.push(format!(
                "{} {}",
                Path::new(puzzle).file_stem().unwrap_or_default().display(),
                self.lengths()[0]
            ));
        }
        self.remark(format!(
            "{} puzzles, 1,000 moves deep, in {seconds} s each: {}",
            puzzles.len(),
            lengths.join(", ")
        ));
    }

    /// Puzzles of about a hundred pieces and more, one board at a time.
    pub fn wide_lengths(&mut self) {
        let boards = if self.has_patience { 10 } else { 3 };
        for (puzzle, seconds) in [
            ("pancake-100", 1),
            ("burnt-100", 10),
            ("lrx-100", 10),
            ("slide-10x10", 10),
            ("shift-10x10", 10),
            ("slide-20x20", 10),
        ] {
            let (mut lengths, mut bounds) = (0.0, 0.0);
            for seed in 0..boards {
                let scramble = Job::new(LOOKUP, &format!("scramble -p {puzzle} --seed {seed}"));
                self.folder.write("boards", &self.folder.output_of(&scramble));
                let options = format!("-p {puzzle} --quick --max-time {seconds} --threads 2");
                let solve = Job::new(LOOKUP, &format!("solve - {options} --format json"));
                let answer: serde_json::Value =
                    serde_json::from_str(&self.folder.output_of(&solve.reading("boards"))).unwrap();
                lengths += answer["length"].as_f64().unwrap() / f64::from(boards);
                bounds += answer["at_least"].as_f64().unwrap() / f64::from(boards);
            }
            self.remark(format!(
                "{puzzle}, {boards} boards, {seconds} s each: a mean of {lengths:.1} moves; the bound, {bounds:.1}"
            ));
        }
    }
}
