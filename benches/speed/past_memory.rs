//! Complete searches in a folder on a disk, beside the same searches in memory.

use crate::timing::Job;
use crate::{Bench, GEN, LOOKUP, SCRATCH, generating};

/// From CayleyPy's growth data.
const PANCAKE_14: &str = "\
    1 13 156 1871 20703 206681 1858149 14721545 100464346 572626637 2609061935 8950336881 \
    21189628403 30330792508 20584311501 2824234896 24974";
const LRX_14: &str = "\
    1 3 6 12 24 48 91 171 321 589 1075 1950 3491 6210 10986 19263 33514 57769 98159 163941 269338 \
    435449 691859 1080005 1659436 2512942 3746333 5498978 7963527 11386406 16058844 22353988 \
    30759714 41839872 56238352 74757850 98340264 127996579 164875626 210268514 265518647 332061277 \
    411414715 504958674 614075484 740272276 884534812 1047413235 1229737728 1431700846 1652211880 \
    1890258403 2144499030 2411711632 2688028475 2969737924 3251282972 3525714941 3786625399 \
    4026316754 4235611752 4406074739 4529134791 4595116230 4595217203 4521988761 4367186737 \
    4123660173 3785800928 3347488055 2805032872 2167875057 1486173810 866316389 416461908 \
    164327289 54789051 16347103 4650644 1305284 367812 107719 34044 11050 3538 1133 379 110 25 6 3 \
    1";

impl Bench {
    pub fn past_memory(&mut self) {
        // The usual folder is backed by memory, which would flatter the search.
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("it can be made");
        let within = |memory: &str| format!("--work {} --memory {memory}", folder.path().display());

        let growth = |options: &str| Job::new(LOOKUP, &format!("growth --threads 2 -p {options}"));
        let jobs = [growth(&format!("pancake-13 {}", within("300M"))), growth("pancake-13")];
        let [on_disk, in_memory] = self.folder.medians(5, jobs.map(Some));
        self.report("growth of pancake-13, in 300 MB", on_disk, &[("in memory", in_memory)]);

        self.folder.output_of(&Job::new(GEN, "shift-2x6"));
        let options =
            format!("shift-2x6 --threads 2 --quiet --force -o {SCRATCH} {}", within("50M"));
        let jobs = [generating("shift-2x6", 2), Job::new(GEN, &options)];
        let [in_memory, on_disk] = self.folder.medians(11, jobs.map(Some));
        let bytes = |name| std::fs::read(self.folder.path(name)).expect("it was written");
        assert!(bytes(SCRATCH) == bytes("shift-2x6.ptab"), "the tables differ");
        self.report("gen shift-2x6, in 50 MB", on_disk, &[("in memory", in_memory)]);

        let verify = |options: &str| Job::new(LOOKUP, &format!("verify -p shift-2x6 {options}"));
        let jobs = [verify(&within("50M")), verify("")];
        let [on_disk, in_memory] = self.folder.medians(3, jobs.map(Some));
        self.report("verify shift-2x6, in 50 MB", on_disk, &[("in memory", in_memory)]);

        if !self.has_patience {
            return;
        }
        for (puzzle, published) in [("pancake-14", PANCAKE_14), ("lrx-14", LRX_14)] {
            let [time] =
                self.folder.medians(1, [Some(growth(&format!("{puzzle} {}", within("4G"))))]);
            let output = self.folder.last_output();
            let counts = output.split_whitespace().skip(1).step_by(2);
            assert!(counts.eq(published.split(' ')), "{puzzle} has other counts:\n{output}");
            self.report(&format!("growth of {puzzle}, in 4 GB"), time, &[]);
        }
    }
}
