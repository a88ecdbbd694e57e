//! `make bench`: times the programs beside their peers. `docs/performance.md` has the method.

mod deep;
mod large;
mod past_memory;
mod peers;
mod phases;
mod quick;
mod shortening;
mod solids;
mod timing;

use std::env;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::path::{self, PathBuf};
use std::time::Instant;

use permtable::{Board, Puzzle, Solver, Table};

use crate::timing::{Folder, Job, median};

const GEN: &str = env!("CARGO_BIN_EXE_gen");
const LOOKUP: &str = env!("CARGO_BIN_EXE_lookup");
const SCRATCH: &str = Folder::SCRATCH;
/// The argument with which this program runs itself as a peer.
const AS_HASH_MAP_SEARCH: &str = "hash-map-search";
const BOARDS: usize = 3_628_800;
const TWSEARCH_BOARDS: usize = 20_000;

fn main() {
    if env::args().any(|argument| argument == AS_HASH_MAP_SEARCH) {
        return assert_eq!(peers::hash_map_search(), BOARDS);
    }
    let setting = |name| env::var_os(name).filter(|value| !value.is_empty());
    let program = |name| setting(name).and_then(|given| path::absolute(given).ok());
    let mut bench = Bench {
        folder: Folder::new(),
        twsearch: program("TWSEARCH"),
        slidy: program("SLIDY"),
        has_patience: setting("HURRY").is_none(),
        rows: Vec::new(),
        remarks: Vec::new(),
    };
    let parts = setting("PARTS").map(|parts| parts.to_string_lossy().into_owned());
    let wants = |part: &str| {
        parts.as_ref().map_or(part == "home" || setting("LARGE").is_some(), |parts| {
            parts.split(',').any(|own| own == part)
        })
    };
    bench.folder.output_of(&Job::new(GEN, "shift-2x5"));
    if wants("home") {
        let table = Table::build(&Puzzle::named("shift-2x5").unwrap()).unwrap();
        let boards = all_boards_shuffled(&table);
        bench.generating_and_proving();
        bench.batch(table.puzzle(), &boards);
        bench.sheets(table.puzzle(), &boards);
        bench.one_board(table.puzzle(), &boards);
        bench.counting();
    }
    if wants("tables") {
        bench.large_tables();
        bench.twisty_tables(program("SAMPLES"));
        bench.few_colours();
        bench.growth(program("SAMPLES").as_deref());
    }
    if wants("disk") {
        bench.past_memory();
    }
    if wants("searches") {
        bench.searches(&large::Peers {
            slidy: program("SLIDY15"),
            loopsolver: program("LOOPSOLVER"),
            puzzle24: program("PUZZLE24"),
            samples: program("SAMPLES"),
        });
        bench.pancakes();
    }
    if wants("deep") {
        bench.deep_cubes(program("VCUBE").as_deref());
    }
    if wants("phases") {
        bench.quick_cubes(program("MIN2PHASE"), program("TWOPHASE"));
        bench.phase_lengths(program("SAMPLES").as_deref());
    }
    if wants("solids") {
        bench.big_solids(program("SPECIALISTS").as_deref());
    }
    if wants("quick") {
        bench.quick_lengths(program("SAMPLES").as_deref(), program("LOOPSOLVER"));
    }
    if let Some(samples) = program("SAMPLES").filter(|_| wants("shorten")) {
        bench.shortening(&samples);
    }
    if wants("wide") {
        bench.wide_lengths();
    }

    println!(
        "| {:34} | {:>9} | {:20} | {:>9} | {:>6} |",
        "Work", "Time", "Beside", "Its time", "Ratio"
    );
    println!("|{:-<36}|{:->11}|{:-<22}|{:->11}|{:->8}|", "", ":", "", ":", ":");
    bench.rows.iter().for_each(|row| println!("{row}"));
    bench.remarks.iter().for_each(|remark| println!("\n{remark}"));
    println!(
        "\nA ratio is the other's time over ours. docs/performance.md has the settings for more rows."
    );
}

struct Bench {
    folder: Folder,
    twsearch: Option<PathBuf>,
    slidy: Option<PathBuf>,
    /// Whether to make the runs that take minutes.
    has_patience: bool,
    rows: Vec<String>,
    /// The figures that are no times.
    remarks: Vec<String>,
}

impl Bench {
    fn generating_and_proving(&mut self) {
        self.folder.write("2x5.tws", &peers::twsearch_definition(5));
        let search = self.twsearch("-q -g -t 2 2x5.tws");
        if let Some(search) = &search {
            let counted = self.folder.output_of(search).contains(&BOARDS.to_string());
            assert!(counted, "twsearch did not reach every board");
        }
        let [generate, twsearch, copy, verify, hash_map] = self.folder.medians(
            7,
            [
                Some(generating("shift-2x5", 2).repeated(40)),
                search,
                Some(copying("shift-2x5.ptab").repeated(10)),
                Some(Job::new(LOOKUP, "verify").repeated(3)),
                Some(Job::new(env::current_exe().unwrap(), AS_HASH_MAP_SEARCH)),
            ],
        );
        self.report(
            "gen shift-2x5",
            generate,
            &[("twsearch", twsearch), ("hash-map BFS", hash_map), ("cp of the table", copy)],
        );
        self.report("verify shift-2x5", verify, &[("twsearch's search", twsearch)]);
    }

    fn batch(&mut self, puzzle: &Puzzle, boards: &[Board]) {
        let lines: String = boards.iter().map(|board| puzzle.format_board(board) + "\n").collect();
        self.folder.write("boards", &lines);
        let batch = |threads| Job::new(LOOKUP, &format!("batch boards --threads {threads}"));
        let solutions = self.folder.output_of(&batch(2));
        assert_eq!(solutions.lines().count(), BOARDS);
        self.folder.write("solutions", &solutions);
        self.folder
            .write("some.scr", &peers::twsearch_scrambles(puzzle, &boards[..TWSEARCH_BOARDS]));

        let twsearch = self.twsearch("-q -t 1 --nowrite --quiet 2x5.tws some.scr");
        let jobs = [Some(batch(1)), Some(batch(2)), Some(copying("solutions")), twsearch];
        let [one, two, copy, twsearch] = self.folder.medians(11, jobs);
        let [one, two, copy] = [one, two, copy].map(|time| time.map(|time| time / BOARDS as f64));
        let twsearch = twsearch.map(|time| time / TWSEARCH_BOARDS as f64);
        self.report(
            "batch, a board, 1 thread",
            one,
            &[("twsearch, a board", twsearch), ("cp of the output", copy)],
        );
        self.report("batch, a board, 2 threads", two, &[("1 thread", one)]);
    }

    /// A million boards, in the forms that people's files have.
    fn sheets(&mut self, puzzle: &Puzzle, boards: &[Board]) {
        let boards = Vec::from_iter(boards[..1_000_000].iter().map(|own| puzzle.format_board(own)));
        let write = |file: &str, header: &str, row: fn(usize, &str) -> String| {
            let rows = boards.iter().enumerate().map(|(id, board)| row(id, board));
            self.folder.write(file, &(header.to_owned() + &String::from_iter(rows)));
        };
        write("million", "", |_, board| format!("{board}\n"));
        write("million.csv", "id,name,board\n", |id, board| format!("{id},Ann Lee,{board}\n"));
        write("million.jsonl", "", |id, board| {
            format!("{{\"id\": {id}, \"board\": \"{board}\"}}\n")
        });
        let jobs = [
            "million",
            "million --format csv",
            "million --format json",
            "million.csv --format csv",
            "million.jsonl --format json",
        ];
        let jobs = jobs.map(|job| Some(Job::new(LOOKUP, &format!("batch {job} --threads 2"))));
        let [text, others @ ..] = self.folder.medians(21, jobs);
        let forms = ["CSV out", "JSON out", "CSV in and out", "JSON in and out"];
        for (form, time) in forms.into_iter().zip(others) {
            self.report(&format!("a million boards, {form}"), time, &[("as text", text)]);
        }
    }

    fn one_board(&mut self, puzzle: &Puzzle, boards: &[Board]) {
        let jobs = [Job::new(LOOKUP, "1634052789"), Job::new("/bin/true", "")];
        let [lookup, nothing] = self.folder.medians(50, jobs.map(|job| Some(job.repeated(20))));
        self.report("lookup 1634052789", lookup, &[("/bin/true", nothing)]);

        let grid = |board| {
            let tiles: Vec<u8> =
                puzzle.tiles(board).map(|tile| tile.parse::<u8>().unwrap()).collect();
            <[[u8; 5]; 2]>::try_from(tiles.as_chunks::<5>().0).unwrap()
        };
        let solver = Solver::new();
        let grids = Vec::from_iter(boards[..1_000_000].iter().map(grid));
        let pass = |_| {
            let started = Instant::now();
            grids.iter().for_each(|&grid| drop(black_box(solver.solve(grid))));
            started.elapsed().as_secs_f64() / grids.len() as f64
        };
        self.report("Solver::solve, warm", median((0..5).map(pass).collect()), &[]);
    }

    fn counting(&mut self) {
        let swaps: String =
            (1..10).map(|cell| format!("s{cell} = '({cell} {})'\n", cell + 1)).collect();
        self.folder.write(
            "swaps.toml",
            &format!("name = 'swaps'\nlayout = 10\ngoal = 'ABCDEFGHIJ'\n[moves]\n{swaps}"),
        );
        self.folder.output_of(&Job::new(GEN, "swaps.toml"));
        let jobs = ["JIHGFEDCBA --count", "verify"]
            .map(|command| Some(Job::new(LOOKUP, &format!("{command} -p swaps.toml"))));
        let [count, verify] = self.folder.medians(5, jobs);
        self.report("--count, adjacent swaps of 10", count, &[("verify", verify)]);
    }

    fn large_tables(&mut self) {
        self.folder.output_of(&Job::new(GEN, "shift-2x6 slide-3x4"));
        self.folder.write("2x6.tws", &peers::twsearch_definition(6));
        // The peers take minutes, so they run once.
        let slidy = self.slidy.as_ref().map(|slidy| Job::new(slidy, ""));
        let [twsearch, slidy] = self
            .folder
            .medians(1, [self.twsearch("-q -g -t 2 2x6.tws").filter(|_| self.has_patience), slidy]);
        let jobs = [
            generating("shift-2x6", 2),
            generating("shift-2x6", 1),
            copying("shift-2x6.ptab"),
            generating("slide-3x4", 2),
            copying("slide-3x4.ptab"),
        ];
        let [shift, alone, shift_copy, slide, slide_copy] = self.folder.medians(11, jobs.map(Some));
        self.report(
            "gen shift-2x6",
            shift,
            &[("twsearch", twsearch), ("1 thread", alone), ("cp of the table", shift_copy)],
        );
        self.report("gen slide-3x4", slide, &[("slidy", slidy), ("cp of the table", slide_copy)]);

        let [listing] =
            self.folder.medians(5, [Some(Job::new(LOOKUP, "list -p shift-2x6 --depth max"))]);
        self.report("list --depth max, shift-2x6", listing, &[("gen of it", shift)]);

        // Both boards are two moves from their goals.
        let lookups = ["-p shift-2x6 1,8,3,4,5,0,6,7,2,9,10,11", "1634052789"];
        let jobs = lookups.map(|arguments| Some(Job::new(LOOKUP, arguments).repeated(20)));
        let [large, small] = self.folder.medians(50, jobs);
        self.report("lookup, 240 MB table", large, &[("1.8 MB table", small)]);
    }

    fn remark(&mut self, remark: String) {
        eprintln!("{remark}");
        self.remarks.push(remark);
    }

    fn twsearch(&self, arguments: &str) -> Option<Job> {
        self.twsearch.as_ref().map(|twsearch| Job::new(twsearch, arguments))
    }

    /// Adds a row for each comparison that was timed, or one bare row if none was.
    fn report(&mut self, work: &str, seconds: Option<f64>, others: &[(&str, Option<f64>)]) {
        let ours = seconds.expect("our own jobs always run");
        let row = |name: &str, time: &str, ratio: &str| {
            format!("| {work:34} | {:>9} | {name:20} | {time:>9} | {ratio:>6} |", duration(ours))
        };
        let timed = others.iter().filter_map(|&(name, time)| Some((name, time?)));
        let rows: Vec<String> =
            timed.map(|(name, time)| row(name, &duration(time), &rounded(time / ours))).collect();
        let rows = if rows.is_empty() { vec![row("", "", "")] } else { rows };
        // A long run should not keep all its figures to the end.
        rows.iter().for_each(|row| eprintln!("{row}"));
        self.rows.extend(rows);
    }
}

fn generating(puzzle: &str, threads: usize) -> Job {
    Job::new(GEN, &format!("{puzzle} --threads {threads} --quiet --force -o {SCRATCH}"))
}

fn copying(file: &str) -> Job {
    Job::new("/bin/cp", &format!("{file} {SCRATCH}"))
}

fn all_boards_shuffled(table: &Table) -> Vec<Board> {
    let mut boards = Vec::new();
    for depth in 0..=table.diameter() {
        let keep = |board| {
            boards.push(board);
            ControlFlow::Continue(())
        };
        table.for_each_at_depth(depth, Default::default(), keep).unwrap();
    }
    fastrand::Rng::with_seed(1).shuffle(&mut boards);
    boards
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{} {unit}", rounded(seconds / size))
}

/// To about three digits.
fn rounded(number: f64) -> String {
    let decimals = usize::from(number < 100.0) + usize::from(number < 10.0);
    format!("{number:.decimals$}")
}
