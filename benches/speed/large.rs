//! Twisty puzzles and pattern tables, each beside the peer whose own puzzle it is.

use std::path::{Path, PathBuf};

use crate::timing::Job;
use crate::{Bench, GEN, LOOKUP, SCRATCH, generating};

/// Where each is, if it was given.
pub struct Peers {
    pub slidy: Option<PathBuf>,
    pub loopsolver: Option<PathBuf>,
    pub puzzle24: Option<PathBuf>,
    pub samples: Option<PathBuf>,
}

/// A file of `tests/fixtures/known`, whose first line names its source.
pub fn known(file: &str) -> String {
    std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/known").join(file),
    )
    .expect("the fixture is there")
}

pub fn known_rows(file: &str) -> Vec<Vec<String>> {
    known(file).lines().skip(2).map(|line| line.split('\t').map(String::from).collect()).collect()
}

/// Some boards of known lengths, and the options that name their puzzle.
struct Boards {
    file: &'static str,
    texts: Vec<String>,
    lengths: Vec<String>,
    puzzle: String,
    reading: &'static str,
}

impl Bench {
    pub fn twisty_tables(&mut self, samples: Option<PathBuf>) {
        let Some(samples) = samples else { return };
        for (work, file, options) in [
            ("gen 2x2x2.tws, U F R", "main/2x2x2.tws", "--moves U,F,R"),
            ("gen 2x2x2.tws", "main/2x2x2.tws", ""),
            ("gen skewb.tws", "main/skewb.tws", ""),
        ] {
            let puzzle = format!("{options} {}", samples.join(file).display());
            let [ours, twsearch] = self.folder.medians(
                3,
                [
                    Some(generating(&puzzle, 2).repeated(7)),
                    self.twsearch(&format!("-g -t 2 {puzzle}")),
                ],
            );
            self.report(work, ours, &[("twsearch", twsearch)]);
        }
        let twsearch = self
            .twsearch(&format!("-g -t 2 --moves U,R {}", samples.join("main/3x3x3.tws").display()));
        let ours = generating("cube-3x3x3 --moves U,R", 2).repeated(7);
        let [ours, twsearch] = self.folder.medians(
            1,
            [Some(ours), twsearch.filter(|_| self.has_patience).map(|job| job.for_at_most(280))],
        );
        self.report("gen cube-3x3x3 --moves U,R", ours, &[("twsearch, stopped", twsearch)]);
    }

    pub fn searches(&mut self, peers: &Peers) {
        let blank_first = |side: usize| {
            format!(
                "slide-{side}x{side} --goal {}",
                (0..side * side).map(|tile| tile.to_string()).collect::<Vec<_>>().join(",")
            )
        };

        let korf = self.boards("korf-100.tsv", 100, blank_first(4), "");
        let [generate, slidy] = self.folder.medians(
            1,
            [
                Some(korf.generating().repeated(3)),
                peers.slidy.as_ref().map(|slidy| Job::new(slidy, "").reading(korf.file)),
            ],
        );
        let [one, two] = [1, 2].map(|threads| self.solving(&korf, threads, 7));
        let proof = Job::new(LOOKUP, &format!("verify -p {}", korf.puzzle));
        let [proof] = self.folder.medians(1, [Some(proof)]);
        self.report("verify slide-4x4", proof, &[("gen of it", generate)]);
        self.report("Korf's 100, 1 thread", one, &[("slidy", slidy)]);
        self.report(
            "Korf's 100, gen included",
            generate.zip(two).map(|(a, b)| a + b),
            &[("slidy", slidy)],
        );

        let loopover = self.boards("loopover-4x4.tsv", 200, "shift-4x4".to_owned(), "");
        self.folder.output_of(&loopover.generating());
        let [loopsolver] = self.folder.medians(
            1,
            [peers.loopsolver.as_ref().map(|jar| self.loopsolver(jar, &loopover.texts))],
        );
        let ours = self.solving(&loopover, 1, 7);
        self.report("200 of 4x4 Loopover, 1 thread", ours, &[("loopsolver", loopsolver)]);

        self.twenty_four(blank_first(5), peers.puzzle24.as_deref());

        let cubes = self.boards("cube-3x3x3.tsv", 20, "cube-3x3x3".to_owned(), "--scrambles");
        let twsearch = peers.samples.as_ref().filter(|_| self.has_patience).and_then(|samples| {
            self.twsearch(&format!(
                "-s -M 2048 -t 2 --nowrite {}",
                samples.join("symm/3x3x3.tws").display()
            ))
        });
        let [generate] = self.folder.medians(1, [Some(cubes.generating())]);
        let ours = self.solving(&cubes, 2, 1);
        self.folder.remove("cube-3x3x3.patterns.ptab");
        let [twsearch] = self.folder.medians(1, [twsearch.map(|job| job.reading(cubes.file))]);
        // It says how long each step of filling its table took.
        let output = self.folder.last_output();
        let filling = output
            .lines()
            .filter(|line| line.starts_with("Filling"))
            .filter_map(|line| line.split(" in ").nth(1)?.split(' ').next()?.parse::<f64>().ok());
        self.report(
            "20 cubes, gen included",
            generate.zip(ours).map(|(a, b)| a + b),
            &[("twsearch", twsearch)],
        );
        self.report(
            "20 cubes, tables built",
            ours,
            &[("twsearch's searches", twsearch.map(|all| all - filling.sum::<f64>()))],
        );
    }

    /// It takes boards as letters.
    pub fn loopsolver<'a>(&self, jar: &Path, boards: impl IntoIterator<Item = &'a String>) -> Job {
        let letter =
            |tile: &str| char::from(b'A' + tile.parse::<u8>().expect("the tiles are numbers"));
        let lines = boards.into_iter().flat_map(|board| board.split(' ').map(letter).chain(['\n']));
        self.folder.write("letters", &String::from_iter(lines));
        Job::new("java", &format!("-jar {} -interactive", jar.display())).reading("letters")
    }

    fn twenty_four(&mut self, puzzle: String, peer: Option<&Path>) {
        let boards = self.boards("korf-felner.tsv", 2, puzzle, "");
        let program = |name: &str, arguments: &str| {
            peer.map(|folder| Job::new(folder.join("cmd").join(name), arguments))
        };
        let ours = generating(&format!("{} --pattern 1,2,5,6,10,11", boards.puzzle), 2).repeated(7);
        let [ours, theirs] = self.folder.medians(
            1,
            [Some(ours), program("genpdb", &format!("-q -j 2 -t 0,1,2,5,6,10,11 -f {SCRATCH}"))],
        );
        self.report("6 tiles of the 24-puzzle", ours, &[("genpdb", theirs)]);

        self.folder.write(
            "commas",
            &boards.texts.iter().map(|board| board.replace(' ', ",") + "\n").collect::<String>(),
        );
        let catalogue =
            peer.map_or(PathBuf::new(), |folder| folder.join("catalogues/best-single.cat"));
        let search = |file| {
            program("pdbsearch", &format!("-t -j 2 -d . {}", catalogue.display()))
                .filter(|_| self.has_patience)
                .map(|job| job.reading(file))
        };
        // With no boards, it only builds its tables.
        self.folder.write("none", "");
        self.folder.medians(1, [Some(boards.generating()), search("none")]);
        let [theirs] = self.folder.medians(1, [search("commas")]);
        let [one, two] = [1, 2].map(|threads| self.solving(&boards, threads, 1));
        self.report("two 24-puzzles, 1 thread", one, &[("pdbsearch", theirs)]);
        self.report("two 24-puzzles, 2 threads", two, &[("1 thread", one)]);
    }

    /// Writes the first boards of a file in `tests/fixtures/known`, a board a line, under its own name.
    fn boards(
        &self,
        file: &'static str,
        count: usize,
        puzzle: String,
        reading: &'static str,
    ) -> Boards {
        let rows = known_rows(file).into_iter().take(count);
        let (texts, lengths): (Vec<String>, _) =
            rows.map(|row| (row[0].clone(), row[1].clone())).unzip();
        self.folder.write(file, &(texts.join("\n") + "\n"));
        Boards { file, texts, lengths, puzzle, reading }
    }

    /// The time to solve them all, which must give their lengths. The nodes go to stderr.
    fn solving(&self, boards: &Boards, threads: usize, rounds: usize) -> Option<f64> {
        let job = Job::new(
            LOOKUP,
            &format!(
                "batch {} -p {} {} --threads {threads} --nodes",
                boards.file, boards.puzzle, boards.reading
            ),
        );
        let [seconds] = self.folder.medians(rounds, [Some(job)]);
        assert!(
            self.folder
                .last_output()
                .lines()
                .filter_map(|line| line.split('\t').nth(1))
                .eq(&boards.lengths),
            "{}",
            boards.file
        );
        seconds
    }
}

impl Boards {
    fn generating(&self) -> Job {
        Job::new(GEN, &format!("{} --patterns --force --quiet --threads 2", self.puzzle))
    }
}
