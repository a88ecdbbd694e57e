//! Runs a chain of phases: beams for those whose tables are blunt, and iterative deepening for the rest.

use std::time::Duration;

use super::beam::{Beam, affordable_width};
use super::deepening::Deepening;
use super::starts::Supply;
use super::tables::Phases;
use crate::clock;
use crate::error::Error;
use crate::group::Permutation;
use crate::progress::Control;
use crate::quick::Incumbent;

const FIRST_WIDTH: usize = 32;
const GROWTH: usize = 8;
/// Phases that find nothing in rounds of these widths and nodes are taken to be stuck.
const FIRST_ROUNDS: [(usize, usize); 3] =
    [(FIRST_WIDTH, LEAST_NODES), (256, 400_000), (2048, MOST_NODES)];
/// The starts that premoves may make, for each node of a beam's width.
const STARTS_A_NODE: usize = 4;
/// Two phases of deepening could go on for ever. After beams they get this many nodes, and a few
/// for each node of the beams.
const LEAST_NODES: usize = 20_000;
const NODES_A_BEAM_NODE: usize = 2;
/// Deepening that has found nothing in this many nodes is taken to be stuck.
const MOST_NODES: usize = 10_000_000;
/// The most that the last phase may be blind to, as a logarithm, if it is to be searched exactly.
const SHARP_ALONE: usize = 14;
/// The same for the last two, of which the last is then searched thousands of times.
const SHARP_TOGETHER: [usize; 2] = [7, 10];

/// One board's search, which can be taken up again with more time.
pub(crate) struct Rounds<'a> {
    pub phases: &'a Phases,
    /// The permutations that the board may stand for, each as the place of every sticker.
    boards: Vec<Permutation>,
    /// The width of the last round that came to its end, and the time that grows with that width.
    last: Option<(usize, Duration)>,
    /// The longest that an exact last phase has taken. That does not depend on the width.
    longest_finish: Duration,
}

/// What one round may spend. With no deadline and on one thread, it settles the round's result.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub width: usize,
    /// The nodes of deepening, beside those that the beams earn it.
    pub nodes: usize,
    pub most_moves: usize,
}

impl<'a> Rounds<'a> {
    pub fn new(phases: &'a Phases, boards: Vec<Permutation>) -> Self {
        Self { phases, boards, last: None, longest_finish: Duration::ZERO }
    }

    /// Looks for any solution that is shorter than the best, until it is plain that the phases have none.
    pub fn find_any(&mut self, incumbent: &Incumbent, control: Control) -> Result<(), Error> {
        let to_beat = incumbent.length();
        let is_done = || incumbent.length() < to_beat || (control.is_cancelled)();
        let control = control.cancel_when(&is_done);
        let is_open_ended = self.has_beams() && self.sharp_phases() == 2;
        for (width, nodes) in FIRST_ROUNDS {
            let nodes = if is_open_ended { nodes } else { MOST_NODES };
            if control.is_stopped()
                || !self.run(
                    Allowance { width, nodes, most_moves: usize::MAX },
                    incumbent,
                    control,
                )?
            {
                break;
            }
        }
        Ok(())
    }

    /// Offers ever shorter solutions, of at most `most_moves`.
    pub fn improve(
        &mut self,
        most_moves: usize,
        incumbent: &Incumbent,
        control: Control,
    ) -> Result<(), Error> {
        let nodes = match self.sharp_phases() {
            _ if !self.has_beams() => usize::MAX,
            2 => LEAST_NODES,
            _ => MOST_NODES,
        };
        while let Some(width) = self.next_width(control).filter(|_| !incumbent.is_over(control)) {
            if !self.run(Allowance { width, nodes, most_moves }, incumbent, control)? {
                break;
            }
        }
        Ok(())
    }

    /// The next width, if a round that is worth running fits the time.
    fn next_width(&self, control: Control) -> Option<usize> {
        /// The share of the time that a round is planned for. One that overruns gives nothing.
        const SAFELY: f64 = 0.85;
        let Some((width, time)) = self.last else { return Some(FIRST_WIDTH) };
        let left = control.time_left().unwrap_or(Duration::MAX);
        let for_beams = left.saturating_sub(3 * self.longest_finish).max(left / 4);
        let fitting = (SAFELY * width as f64 * for_beams.div_duration_f64(time)) as usize;
        // One wide round does better than a middling one and another after it.
        let wanted = if fitting > GROWTH * GROWTH * width { GROWTH * width } else { fitting };
        Some(affordable_width(wanted)).filter(|&next| next >= FIRST_WIDTH && next != width)
    }

    /// The number of phases, from the last, whose tables are sharp enough for iterative deepening.
    fn sharp_phases(&self) -> usize {
        match Vec::from_iter(self.phases.design.phases.iter().map(|own| own.outlook.ln_blindness))[..]
        {
            [.., before, last] if before <= SHARP_TOGETHER[0] && last <= SHARP_TOGETHER[1] => 2,
            [.., last] if last <= SHARP_ALONE => 1,
            _ => 0,
        }
    }

    fn has_beams(&self) -> bool {
        self.sharp_phases() < self.phases.design.phases.len()
    }

    /// Takes the board through all the phases once. Says whether a wider round might do better.
    pub(super) fn run(
        &mut self,
        allowance: Allowance,
        incumbent: &Incumbent,
        control: Control,
    ) -> Result<bool, Error> {
        let (phases, started) = (self.phases, clock::now());
        let Allowance { width, mut nodes, most_moves } = allowance;
        let most_moves = most_moves.min(incumbent.length().saturating_sub(1));
        let guides = phases.guides();
        let (blunt, sharp) = guides.split_at(guides.len() - self.sharp_phases());
        let (mut supply, mut starts) = Supply::new(phases, &self.boards);
        if self.has_beams() {
            starts.extend(std::iter::from_fn(|| supply.more(STARTS_A_NODE * width)).flatten());
        }
        for guide in blunt {
            let (arrived, expanded) =
                match Beam::new(phases, guide, starts, width).run(most_moves, control) {
                    Err(Error::Cancelled) => return Ok(false),
                    result => result?,
                };
            starts = arrived;
            nodes = nodes.saturating_add(NODES_A_BEAM_NODE * expanded);
        }
        let beams_ended = clock::now();
        if sharp.is_empty() {
            starts
                .iter()
                .filter_map(|start| phases.solution(start, &[]))
                .for_each(|own| incumbent.offer(own));
        } else {
            let mut search = Deepening::new(phases, sharp, incumbent, (most_moves, nodes), control);
            search.run(starts, blunt.is_empty().then_some(supply));
        }
        let finish = if sharp.len() == 1 { clock::now() - beams_ended } else { Duration::ZERO };
        self.last = Some((width, (clock::now() - started).saturating_sub(finish)));
        self.longest_finish = self.longest_finish.max(finish);
        Ok(self.has_beams())
    }
}
