//! The phases alone, with no other method to rescue them, and with budgets of nodes and not of time.

use std::collections::HashMap;

use fastrand::Rng;

use super::driver::Allowance;
use super::generated::Subgroup;
use super::pace::Width;
use super::plan::Plan;
use super::stage::{Draft, Setting};
use super::turns::{Turns, members, set_of};
use super::{Blueprint, Budget, Phases, Rounds, labellings, perimeter, served_by};
use crate::group::Orbit;
use crate::notation::Definition;
use crate::progress::Control;
use crate::puzzle::{Board, Extras, Metric, Move, Puzzle};
use crate::quick::Incumbent;
use crate::random_puzzles::random_puzzle;
use crate::table::Storage;

fn built(blueprint: &Blueprint, bytes: u64) -> Phases {
    let built = blueprint.build(Budget { bytes, work: u64::MAX }, None, Control::default());
    built.unwrap().unwrap_or_else(|| panic!("no tables for {:?}", blueprint.outline()))
}

fn phases_of(puzzle: &Puzzle, bytes: u64) -> Phases {
    built(&Blueprint::of(puzzle, Control::default()).unwrap().unwrap(), bytes)
}

/// The length of the solution that one round finds, on one thread. The incumbent has played it out.
fn length(
    phases: &Phases,
    puzzle: &Puzzle,
    board: &Board,
    width: usize,
    nodes: usize,
) -> Option<usize> {
    let boards = labellings(puzzle, phases.puzzle(), &puzzle.positions(board).unwrap(), 10_000);
    let incumbent = Incumbent::new(puzzle, board, 0);
    let allowance = Allowance { width: Width::Fixed(width), nodes, most_moves: usize::MAX };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| Rounds::new(phases, boards).run(allowance, &incumbent, Control::default()))
        .unwrap();
    incumbent.best().map(|moves| moves.len())
}

/// Solves five random boards, and holds their mean length.
#[track_caller]
fn assert_mean(phases: &Phases, puzzle: &Puzzle, (width, nodes): (usize, usize), most: f64) {
    let boards = puzzle.random_boards(1).take(5);
    let lengths = Vec::from_iter(boards.map(|board| length(phases, puzzle, &board, width, nodes)));
    let sum = lengths.iter().copied().sum::<Option<usize>>();
    assert!(sum.is_some_and(|sum| sum as f64 <= 5.0 * most), "{lengths:?}");
}

/// Each board's distance from the nearest that the turns of a set can solve, by a plain search.
fn distances(turns: &Turns, target: u128) -> HashMap<Board, usize> {
    let puzzle = &turns.puzzle;
    let undone = |board: &Board, moves: &[Move]| {
        puzzle.permuted(board, &puzzle.move_set().product(moves).inverse())
    };
    let inner = Vec::from_iter(members(target).map(|turn| Vec::from_iter(turns.moves(turn))));
    let solved = Orbit::of([puzzle.goal()], usize::MAX, |board| {
        Vec::from_iter(inner.iter().map(|own| undone(board, own)))
    });
    let all = Orbit::of(solved.points().cloned(), usize::MAX, |board| {
        Vec::from_iter(puzzle.moves().map(|step| undone(board, &[step])))
    });
    all.points().map(|board| (board.clone(), all.distance(board).unwrap())).collect()
}

/// A puzzle of few boards, with up to three subgroups that some of its turns generate.
fn random_blueprint(random: &mut Rng) -> Option<Blueprint> {
    let puzzle =
        Some(random_puzzle(random)).filter(|own| own.group().order() < 30_000u32.into())?;
    let setting = Setting::whole(&puzzle)?;
    let Setting { turns, colouring, .. } = &setting;
    let mut phases = vec![turns.all()];
    for _ in 0..3 {
        let last = phases[phases.len() - 1];
        let generators = set_of(turns.generators(last).into_iter().filter(|_| random.bool()));
        let held = Subgroup::new(turns, colouring, generators).turns;
        phases.extend((held != 0 && held != last).then_some(held));
    }
    let drafts = vec![Draft { setting, plan: Plan { phases, goal: 0 } }];
    (drafts[0].plan.phases.len() > 1).then_some(Blueprint {
        puzzle,
        drafts,
        first_misfit: None,
        moves: None,
    })
}

#[test]
fn random_chains_solve_random_puzzles_and_their_tables_never_overestimate() {
    let mut random = Rng::with_seed(34);
    let (mut repeated, mut twisted, mut exact, mut stuck) = (0, 0, 0, 0);
    for blueprint in std::iter::repeat_with(|| random_blueprint(&mut random)).flatten().take(150) {
        let Draft { setting: Setting { turns, colouring, .. }, plan } = &blueprint.drafts[0];
        let phases = built(&blueprint, 1 << 20);
        let puzzle = &turns.puzzle;
        let (to_goal, to_subgroup) = (distances(turns, 0), distances(turns, plan.phases[1]));
        let mut boards = Vec::from_iter(to_goal.keys());
        boards.sort();
        let (mut is_exact, mut is_stuck) = (true, false);
        for &board in boards.iter().step_by(boards.len() / 8 + 1) {
            let element = puzzle.element(&puzzle.positions(board).unwrap());
            let read = phases.guides(&phases.stages[0])[0].read(
                1,
                |_, stickers| element.apply_to(stickers),
                usize::MAX,
            );
            assert!(read[0].2 <= to_subgroup[board], "{puzzle:?}");
            is_exact &= read[0].2 == to_subgroup[board];
            assert!(phases.at_least(&element).unwrap() <= to_goal[board], "{puzzle:?}");
            let found = length(&phases, puzzle, board, 256, 100_000);
            assert!(found.is_none_or(|own| own >= to_goal[board]), "{board:?} of {puzzle:?}");
            is_stuck |= found.is_none();
        }
        repeated += usize::from(!colouring.is_regular());
        twisted += usize::from(puzzle.data().cells.have_twists());
        exact += usize::from(is_exact);
        stuck += usize::from(is_stuck);
    }
    assert!(repeated > 30 && twisted > 30 && exact > 100, "{repeated}, {twisted}, {exact}");
    // Invariants are not complete for every group, so a rare chain loses a board.
    assert!(stuck <= 2, "{stuck}");
}

#[test]
fn a_colour_with_too_many_places_for_a_table_gives_no_false_bound() {
    let goal = format!("{}{}", "A B ".repeat(14), "C D");
    let definition = Definition::named("shift-5x6").unwrap().goal(&goal).unwrap();
    let puzzle = definition.phases("1,2,6,7").unwrap().build().unwrap();
    let phases = phases_of(&puzzle, 20_000_000);
    for (_, board) in puzzle.successors(&puzzle.goal()) {
        assert!(phases.at_least(&puzzle.element(&puzzle.positions(&board).unwrap())).unwrap() <= 1);
    }
}

fn cube() -> Definition {
    Definition::named("cube-3x3x3").unwrap()
}

#[test]
fn the_cubes_reduced_table_has_the_published_depths_and_serves_every_goal() {
    // Kociemba's distribution of his first phase, on the pages of Cube Explorer.
    const DEPTHS: [u64; 13] = [
        1, 4, 50, 592, 7156, 87236, 1043817, 12070278, 124946368, 821605960, 1199128738, 58202444,
        476,
    ];
    let whole = cube().build().unwrap();
    let phases = phases_of(&whole, 150_000_000);
    let table = phases.guides(&phases.stages[0])[0].tables[0];
    let layout = table.layout;
    assert_eq!((layout.row_count(), layout.symmetries()), (64_430, 16));
    let mut classes = vec![(0, 0); layout.row_count()];
    for value in 0..layout.rows.len as u32 {
        let class = &mut classes[table.row(value).0];
        *class = (class.0 + 1, value);
    }
    let mut depths = [0; 13];
    for (size, value) in classes {
        (0..layout.places.len as u32).for_each(|place| {
            depths[usize::from(table.distance(table.entry(value, place)))] += size;
        });
    }
    assert_eq!(depths, DEPTHS);

    assert_mean(&phases, &whole, (0, 300_000), 19.0);
    let other = whole.format_board(&whole.random_boards(2).next().unwrap());
    for (goal, most) in [(&other[..], 19.0), ("oll", 17.2)] {
        let puzzle = cube().goal(goal).unwrap().build().unwrap();
        assert_eq!(served_by(&puzzle), whole);
        assert_mean(&phases, &puzzle, (0, 300_000), most);
    }
}

#[test]
fn the_cube_has_phases_in_other_metrics_and_with_other_moves() {
    for (definition, most) in [
        (cube().metric(Metric::Step), 24.6),
        (cube().moves("R,F,D,L,B").unwrap(), 22.0),
        (cube().moves("U,R,F,D,L,B,M,E,S").unwrap(), 19.5),
    ] {
        let puzzle = definition.build().unwrap();
        assert_mean(&phases_of(&puzzle, 210_000_000), &puzzle, (256, 3_000_000), most);
    }
}

fn named(name: &str) -> Puzzle {
    Puzzle::named(name).unwrap()
}

/// A built-in puzzle that has forgotten its plan.
fn unplanned(name: &str) -> Puzzle {
    let puzzle = named(name);
    let extras = Extras { phases: Vec::new(), ..puzzle.extras().clone() };
    Puzzle::from_data(puzzle.data().clone(), extras).unwrap()
}

#[test]
fn plans_are_found_for_dodecahedra() {
    for (name, width, most) in [("kilominx", 500, 25.0), ("megaminx", 2000, 84.0)] {
        let puzzle = unplanned(name);
        assert_mean(&phases_of(&puzzle, 130_000_000), &puzzle, (width, 500_000), most);
    }
}

#[test]
fn a_plan_is_found_for_an_octahedron_whose_subgroups_tie_colours_to_corners() {
    let puzzle = unplanned("fto");
    assert_mean(&phases_of(&puzzle, 70_000_000), &puzzle, (2000, 100_000), 31.0);
}

#[test]
fn a_plan_is_found_for_the_4x4x4() {
    let puzzle = unplanned("cube-4x4x4");
    assert_mean(&phases_of(&puzzle, 130_000_000), &puzzle, (2000, 3_000_000), 53.0);
}

#[test]
fn the_stages_of_the_4x4x4_and_the_5x5x5_reduce_them_to_a_3x3x3() {
    for (name, most) in [("cube-4x4x4", 50.0), ("cube-5x5x5", 82.0)] {
        let puzzle = named(name);
        let phases = phases_of(&puzzle, 60_000_000);
        assert_eq!(
            phases.stages[1].setting.view.puzzle.solvable_boards(),
            named("cube-3x3x3").solvable_boards()
        );
        assert_mean(&phases, &puzzle, (2000, 100_000), most);
    }
}

/// Daniel Walton publishes means of about 156 and 214 moves for his solver.
#[test]
fn the_stages_of_the_6x6x6_and_the_7x7x7_come_within_a_quarter_of_their_specialist() {
    for (name, published) in [("cube-6x6x6", 156.0), ("cube-7x7x7", 214.0)] {
        let puzzle = named(name);
        assert_mean(&phases_of(&puzzle, 200_000_000), &puzzle, (2000, 100_000), 1.25 * published);
    }
}

#[test]
fn a_perimeter_has_the_distances_of_a_plain_search() {
    let puzzle = named("cube-4x4x4");
    let phases = phases_of(&puzzle, 36_000_000);
    let (stage, guide) = (&phases.stages[0], &phases.guides(&phases.stages[0])[0]);
    let (phase, perimeter) = (guide.phase, guide.perimeter.unwrap());
    let home = Vec::from_iter(phase.coordinates.iter().map(|own| own.home));
    let near = Orbit::of([home], 30_000, |values| {
        let next = |column| {
            let own = phase.coordinates.iter().zip(values);
            Vec::from_iter(own.map(|(own, &value)| own.successor(value, column, &phase.columns)))
        };
        Vec::from_iter((0..stage.setting.turns.len()).map(next))
    });
    assert!(near.len() >= 30_000);
    for values in near.points() {
        let found = perimeter.distance(perimeter::hash_of(values.iter().copied()));
        assert_eq!(found.map(usize::from), near.distance(values));
    }
}

#[test]
fn pancakes_rings_and_sliding_tiles_get_no_plan() {
    let promise = |name| {
        Blueprint::of(&Puzzle::named(name).unwrap(), Control::default())
            .unwrap()
            .map(|own| own.moves)
    };
    assert_eq!(promise("slide-5x5"), None);
    assert_eq!(promise("lrx-30"), None);
    assert_eq!(promise("pancake-30"), None);
}

const FIXTURE: &[u8] = include_bytes!("../../../tests/fixtures/table/v1-phases.quick.ptab");
const FIXTURE_OF_STAGES: &[u8] =
    include_bytes!("../../../tests/fixtures/table/v1-stages.quick.ptab");

fn opened(bytes: Vec<u8>) -> Result<Phases, crate::Error> {
    let storage = Storage::holding(bytes);
    let (header, start) = storage.header()?;
    Phases::with_header(storage, &header, start)
}

#[test]
fn the_released_tables_of_phases_open_whole_and_still_solve() {
    let phases = opened(FIXTURE.to_vec()).unwrap();
    phases.check_pages().unwrap();
    assert_eq!(*phases.puzzle(), Puzzle::named("shift-3x4").unwrap());
    assert_mean(&phases, phases.puzzle(), (256, 100_000), 20.0);

    let stages = opened(FIXTURE_OF_STAGES.to_vec()).unwrap();
    stages.check_pages().unwrap();
    assert!(stages.has_stages());
    assert_mean(&stages, &named("pyraminx"), (256, 100_000), 15.0);
}

#[test]
fn a_description_that_lies_under_right_checksums_is_refused_or_does_no_harm() {
    let number = |at: usize| u32::from_le_bytes(FIXTURE[at..][..4].try_into().unwrap()) as usize;
    let (start, entries, description) = (number(12), number(24), number(32));
    let mut random = Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..1500 {
        let mut bytes = FIXTURE.to_vec();
        // The numbers that give the rest their meaning come first.
        let reach = description.min(64 << random.usize(..12));
        let at = random.usize(..reach / 4) * 4;
        let lie = [0, 1, random.u32(..40), random.u32(..)][random.usize(..4)];
        bytes[start + at..][..4].copy_from_slice(&lie.to_le_bytes());
        let page = at / 8192;
        let checksum = crate::table::checksum(&bytes[start + page * 8192..][..8192]);
        bytes[start + entries + 4 * page..][..4].copy_from_slice(&checksum);
        let Ok(phases) = opened(bytes) else {
            refused += 1;
            continue;
        };
        let board = phases.puzzle().random_boards(1).next().unwrap();
        length(&phases, phases.puzzle(), &board, 8, 500);
        phases.outline();
    }
    assert!((300..1400).contains(&refused), "{refused}");
}
