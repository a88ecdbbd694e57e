//! Ranks agree with their definitions, on every set of instructions.

use super::{ANY_LANES, BranchlessRank, Graph, SlideGrid};
use crate::compact::Projection;
use crate::notation::Definition;
use crate::puzzle::Puzzle;
use crate::random_puzzles::{compact, random_puzzle, random_sliding_puzzle};
use crate::simd::portable::Portable;
use crate::simd::{Instructions, with_simd};

#[test]
fn distinct_tiles_have_their_lehmer_rank() {
    let puzzle = compact(&Puzzle::named("pancake-11").unwrap());
    let graph = Graph::new(&puzzle);
    for board in puzzle.random_boards(1).take(200) {
        let cells: Vec<usize> = (0..11).map(|tile| board.cell_of(tile)).collect();
        let digit =
            |at: usize| cells[at..].iter().filter(|&&later| later < cells[at]).count() as u64;
        let lehmer = (0..11).fold(0, |rank, at| rank * (11 - at as u64) + digit(at));
        for instructions in [Instructions::best(), Instructions::Portable] {
            assert_eq!(
                with_simd!(instructions, |simd| graph
                    .rank(simd, &graph.places(simd, &board).unwrap())),
                lehmer
            );
        }
    }
}

#[test]
fn every_rank_has_a_board_of_its_own() {
    let named = |name| Definition::named(name).unwrap();
    for definition in [
        named("slide-2x3"),
        named("burnt-4"),
        named("shift-2x4").goal("AABB/CCCD").unwrap(),
        named("cube-3x3x3").moves("U2,R2,F2").unwrap(),
    ] {
        let puzzle = compact(&definition.build().unwrap());
        let graph = Graph::new(&puzzle);
        let boards = (0..graph.len()).map(|rank| graph.board_of(rank));
        let ranks =
            boards.map(|board| graph.rank(Portable, &graph.places(Portable, &board).unwrap()));
        assert!(ranks.eq(0..graph.len()), "{}", puzzle.name());
    }
}

#[test]
fn the_branchless_rank_of_a_pattern_is_its_rank() {
    for (name, pieces) in
        [("slide-4x4", 0b11_0011), ("shift-5x5", 0b1111_1110), ("cube-3x3x3", 0b11_0000_0001_0110)]
    {
        let puzzle = compact(&Puzzle::named(name).unwrap());
        let projection = Projection::of_goal(&puzzle).keeping(pieces).unwrap();
        let graph =
            Graph::pattern(&puzzle, &projection, SlideGrid::of(&puzzle).map(Into::into).as_ref())
                .unwrap();
        let branchless = BranchlessRank::of_vertices(&graph).unwrap();
        for rank in (0..graph.len()).step_by(graph.len() as usize / 500 + 1) {
            let vertex = graph.unrank(Portable, rank);
            for instructions in [Instructions::best(), Instructions::Portable] {
                let (most, region) =
                    with_simd!(instructions, |simd| branchless.rank(simd, ANY_LANES, &vertex));
                assert_eq!(most + branchless.rest_of_rank(region), rank, "{name}");
            }
        }
    }
}

#[test]
fn every_edge_of_a_run_leads_to_one_of_its_neighbouring_runs() {
    let mut random = fastrand::Rng::with_seed(9);
    let domino = Definition::named("cube-3x3x3").unwrap().goal("dr").unwrap().build().unwrap();
    assert!(Graph::of(&domino).unwrap().run_lengths().len() > 2);
    let drawn = (0..300).map(|round| match round % 3 {
        0 => random_sliding_puzzle(&mut random),
        _ => random_puzzle(&mut random),
    });
    for puzzle in Vec::from_iter(drawn.chain([domino])) {
        let graph = Graph::of(&puzzle).unwrap();
        for len in graph.run_lengths() {
            assert_eq!(graph.len() % len, 0, "{puzzle:?}");
            for rank in (0..20).map(|_| random.u64(..graph.len())) {
                let runs = graph.neighbouring_runs(len, (rank / len) as usize);
                let places = graph.unrank(Portable, rank);
                for step in graph.legal_moves(&places).moves() {
                    let end = graph.rank(Portable, &graph.after(Portable, &places, step));
                    assert!(runs.contains(&((end / len) as usize)), "{len} of {puzzle:?}");
                }
            }
        }
    }
}
