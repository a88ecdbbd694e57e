//! Shortest solutions of hard boards, and the growth of the cube, each beside its peer.

use std::path::Path;
use std::time::Instant;

use crate::large::known_rows;
use crate::timing::{Job, median};
use crate::{Bench, GEN, LOOKUP, generating, peers};

const DR_BOARDS: f64 = 2_217_093_120.0;
const SHIFT_BOARDS: f64 = 479_001_600.0;

impl Bench {
    /// `vcube` is a built checkout, in which it keeps its table.
    pub fn deep_cubes(&mut self, vcube: Option<&Path>) {
        let optimal = |options: &str| {
            vcube.map(|folder| Job::new(folder.join("vc-optimal"), &format!("-c 112 {options}")))
        };
        self.folder.write("none", "");
        let ours = Job::new(GEN, "cube-3x3x3 --size 2600M --force --quiet --threads 2");
        let theirs = optimal("-w 2").filter(|_| self.has_patience).map(|job| job.reading("none"));
        let [ours, theirs] = self.folder.medians(1, [Some(ours), theirs]);
        self.report("gen cube-3x3x3 --size 2600M", ours, &[("vcube", theirs)]);

        let rows = known_rows("cube-deep.tsv");
        for length in ["16", "17"] {
            let cubes = Vec::from_iter(
                rows.iter().filter(|row| row[1] == length).map(|row| row[0].as_str()),
            );
            self.folder.write("cubes", &(cubes.join("\n") + "\n"));
            let batch = Job::new(LOOKUP, "batch cubes --scrambles -p cube-3x3x3 --threads 1");
            let [one] = self.folder.medians(1, [Some(batch)]);
            assert!(self.lengths().iter().all(|found| found.to_string() == length));
            let theirs = optimal("-w 1")
                .zip(vcube)
                .map(|(job, folder)| job.reading("cubes").in_folder(folder));
            self.folder.medians(1, [theirs]);
            let theirs = vcube.map(|_| peers::vcube_seconds(&self.folder.last_output()));
            self.report(
                &format!("{} cubes of {length}, 1 thread", cubes.len()),
                one,
                &[("vcube's searches", theirs)],
            );
            if length == "17" {
                let alone = |cube: &&str| {
                    let solve =
                        format!("-p cube-3x3x3 --threads 2 --scramble {}", cube.replace(' ', "."));
                    self.folder.medians(1, [Some(Job::new(LOOKUP, &solve))])[0]
                };
                let two = cubes.iter().map(alone).sum();
                self.report("the same, one at a time, 2 threads", two, &[("1 thread", one)]);
            }
        }
        self.folder.remove("cube-3x3x3.patterns.ptab");
    }

    pub fn few_colours(&mut self) {
        let ring = format!("lrx-28 --goal {}", "A".repeat(14) + &"B".repeat(14));
        let jobs = [
            generating("cube-3x3x3 --goal dr", 2),
            generating(&ring, 2),
            generating("shift-2x6", 2).repeated(3),
        ];
        let [dr, ring, shift] = self.folder.medians(1, jobs.map(Some));
        self.report(
            "gen cube-3x3x3 --goal dr",
            dr,
            &[("shift-2x6, as large", shift.map(|time| time * DR_BOARDS / SHIFT_BOARDS))],
        );
        self.report("gen lrx-28, two colours", ring, &[]);
    }

    pub fn pancakes(&mut self) {
        let (mut ours, mut theirs) = (0.0, 0.0);
        for rows in known_rows("pancakes.tsv").chunk_by(|a, b| a[0] == b[0]) {
            let lengths = Vec::from_iter(rows.iter().map(|row| row[2].parse::<usize>().unwrap()));
            self.folder.write(
                "stacks",
                &String::from_iter(rows.iter().map(|row| format!("{}\n", row[1]))),
            );
            let batch = Job::new(LOOKUP, &format!("batch stacks -p {} --threads 1", rows[0][0]));
            ours += self.folder.medians(5, [Some(batch)])[0].unwrap_or_default();
            assert_eq!(self.lengths(), lengths);
            let plain = |_| {
                let started = Instant::now();
                assert!(
                    rows.iter()
                        .map(|row| peers::flips_by_gaps(&row[1]))
                        .eq(lengths.iter().copied())
                );
                started.elapsed().as_secs_f64()
            };
            theirs += median((0..5).map(plain).collect()).unwrap_or_default();
        }
        self.report(
            "20 stacks of pancakes, 1 thread",
            Some(ours),
            &[("plain IDA* on gaps", Some(theirs))],
        );
    }

    pub fn growth(&mut self, samples: Option<&Path>) {
        let ours = Job::new(LOOKUP, "growth -p cube-3x3x3 --max-depth 7 --threads 2").repeated(5);
        let theirs = samples.and_then(|samples| {
            self.twsearch(&format!("-g -t 2 -M 8000 {}", samples.join("main/3x3x3.tws").display()))
        });
        let [theirs, ours] = self
            .folder
            .medians(1, [theirs.map(|job| job.until_it_prints("100803036")), Some(ours)]);
        assert!(self.folder.last_output().ends_with("7\t100803036\n"));
        self.report("growth of the cube, to depth 7", ours, &[("twsearch", theirs)]);
    }

    /// Those of the solutions that a batch has just printed.
    pub fn lengths(&self) -> Vec<usize> {
        self.folder
            .last_output()
            .lines()
            .map(|line| {
                line.split('\t')
                    .nth(1)
                    .and_then(|length| length.parse().ok())
                    .expect("it was solved")
            })
            .collect()
    }
}
