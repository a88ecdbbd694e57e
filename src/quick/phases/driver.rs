//! Runs a plan's phases: beams for those whose tables are blunt, and iterative deepening for the rest.

use std::time::Duration;

use super::beam::{Beam, Passage, affordable_width};
use super::deepening::Deepening;
use super::entrance::Entrance;
use super::pace::{FIRST_WIDTH, Pace, Width};
use super::phase::{Guide, Phase};
use super::stage::Stage;
use super::starts::{Start, Supply, Way};
use super::tables::Phases;
use crate::clock;
use crate::error::Error;
use crate::group::Permutation;
use crate::progress::Control;
use crate::quick::Incumbent;

/// Phases that find nothing in rounds of these widths and nodes are taken to be stuck.
const FIRST_ROUNDS: [(usize, usize); 3] =
    [(FIRST_WIDTH, LEAST_NODES), (256, 400_000), (2048, MOST_NODES)];
/// The narrowest beams would hardly get through several stages. Each width takes another way, and
/// nothing else could give a good solution, so more are tried.
const ROUNDS_OF_STAGES: [(usize, usize); 5] =
    [(256, 400_000), (2048, MOST_NODES), (1024, MOST_NODES), (512, MOST_NODES), (8192, MOST_NODES)];
/// A beam that gets nowhere is widened by this factor, up to these bounds.
const RETRY_GROWTH: usize = 4;
const MOST_RETRY_GROWTH: usize = 256;
const WIDEST_RETRY: usize = 1 << 17;
/// A narrower beam mostly gets lost on its way to the last perimeter, and takes longer for that.
const LEAST_LAST_WIDTH: usize = 24_000;
/// The starts that premoves may make, for each node of a beam's width.
const PREMOVED_A_NODE: usize = 4;
/// A board that arrives more than so many moves after the first is dropped. Before iterative deepening,
/// which tries boards by the thousand, later ones are worth having than before another beam.
const LATENESS: usize = 2;
const LATENESS_BEFORE_DEEPENING: usize = 4;
/// The most boards that go on to the next stage, for each node of a beam's width.
const WAYS_A_NODE: usize = 4;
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
/// The share of a round's time that its beams are planned for, if deepening can use the rest and if not.
const BEAM_SHARES: [f64; 2] = [0.75, 0.9];

/// One board's search, which can be taken up again with more time.
pub(crate) struct Rounds<'a> {
    pub phases: &'a Phases,
    /// The permutations that the board may stand for.
    ways: Vec<Way>,
    finish: Finish,
    pace: Pace,
}

/// How the last phases are searched.
#[derive(Clone, Copy, PartialEq)]
enum Finish {
    /// The last two by iterative deepening, which can go on improving for any time.
    DeepeningTwo,
    DeepeningOne,
    /// The last by a beam that is wide enough to meet its perimeter, however narrow those before it.
    WideBeam,
}

/// What one round may spend. With a fixed width, no deadline and one thread, it settles the round's result.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub width: Width,
    /// The nodes of deepening, beside those that the beams earn it.
    pub nodes: usize,
    pub most_moves: usize,
}

/// The beams of one round.
struct Beams<'a> {
    rounds: &'a Rounds<'a>,
    allowance: Allowance,
    control: Control<'a>,
    /// What they have shown so far.
    pace: Pace,
}

impl Finish {
    fn of(phases: &Phases) -> Self {
        let last = phases.stages.last().into_iter().flat_map(|stage| &stage.phases);
        // Only a beam can use a perimeter, so a phase that has one counts as wholly blind.
        let blindness = |own: &Phase| match own.perimeter.buckets {
            0 => own.outlook.ln_blindness,
            _ => usize::MAX,
        };
        match Vec::from_iter(last.map(blindness))[..] {
            [.., before, last] if before <= SHARP_TOGETHER[0] && last <= SHARP_TOGETHER[1] => {
                Self::DeepeningTwo
            }
            [.., last] if last <= SHARP_ALONE => Self::DeepeningOne,
            _ => Self::WideBeam,
        }
    }

    fn phases(self) -> usize {
        if self == Self::DeepeningTwo { 2 } else { 1 }
    }
}

impl Phases {
    /// Whether any phases come before those of its finish.
    pub fn has_beams(&self) -> bool {
        Finish::of(self).phases() < self.stages.iter().map(|stage| stage.phases.len()).sum()
    }
}

impl<'a> Rounds<'a> {
    /// Each of the `boards` is given as the place of every sticker.
    pub fn new(phases: &'a Phases, boards: Vec<Permutation>) -> Self {
        let ways = boards.into_iter().map(|board| Way { board, moves: Vec::new() }).collect();
        Self { phases, ways, finish: Finish::of(phases), pace: Pace::default() }
    }

    /// Looks for any solution that is shorter than the best, until it is plain that the phases have none.
    pub fn find_any(&mut self, incumbent: &Incumbent, control: Control) -> Result<(), Error> {
        let to_beat = incumbent.length();
        let is_done = || incumbent.length() < to_beat || (control.is_cancelled)();
        let control = control.cancel_when(&is_done);
        let is_open_ended = self.phases.has_beams() && self.finish == Finish::DeepeningTwo;
        let rounds = match self.finish {
            _ if !self.phases.has_beams() => &FIRST_ROUNDS[..1],
            // Beside so costly a finish, narrow beams would save nothing.
            Finish::WideBeam => &FIRST_ROUNDS[2..],
            _ if self.phases.has_stages() => &ROUNDS_OF_STAGES,
            _ => &FIRST_ROUNDS,
        };
        for &(width, nodes) in rounds.iter().take_while(|_| !control.is_stopped()) {
            let nodes = if is_open_ended { nodes } else { MOST_NODES };
            let allowance = Allowance { width: Width::Fixed(width), nodes, most_moves: usize::MAX };
            self.run(allowance, incumbent, control)?;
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
        if !self.phases.has_beams() {
            let allowance = Allowance { width: Width::Fixed(0), nodes: usize::MAX, most_moves };
            return self.run(allowance, incumbent, control);
        }
        while !incumbent.is_over(control)
            && let Some(width) = self.pace.next(control.time_left(), self.beam_share())
        {
            let nodes = match (self.finish, width) {
                (Finish::DeepeningTwo, Width::Fixed(_)) => LEAST_NODES,
                (Finish::DeepeningTwo, Width::Fitted) => usize::MAX,
                _ => MOST_NODES,
            };
            self.run(Allowance { width, nodes, most_moves }, incumbent, control)?;
        }
        Ok(())
    }

    fn beam_share(&self) -> f64 {
        BEAM_SHARES[usize::from(self.finish != Finish::DeepeningTwo)]
    }

    /// Takes the board through all the phases once.
    pub(super) fn run(
        &mut self,
        mut allowance: Allowance,
        incumbent: &Incumbent,
        control: Control,
    ) -> Result<(), Error> {
        allowance.most_moves = allowance.most_moves.min(incumbent.length().saturating_sub(1));
        match self.round(allowance, incumbent, control) {
            Ok(pace) => self.pace = pace,
            Err(Error::Cancelled) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn round(
        &self,
        allowance: Allowance,
        incumbent: &Incumbent,
        control: Control,
    ) -> Result<Pace, Error> {
        let phases = self.phases;
        let mut beams = Beams { rounds: self, allowance, control, pace: Pace::default() };
        let mut leg = phases.leg(0, self.ways.clone());
        for next in 1..phases.stages.len() {
            let mut arrivals = beams.run(leg.stage, &phases.guides(leg.stage), leg.roots())?;
            arrivals.truncate(WAYS_A_NODE * beams.width());
            leg = phases.leg(next, leg.onwards(phases.puzzle(), &arrivals));
        }
        let guides = phases.guides(leg.stage);
        let (blunt, sharp) = guides.split_at(guides.len() - self.finish.phases());
        let (mut supply, mut starts) = Supply::new(&leg);
        if self.phases.has_beams() {
            let most = PREMOVED_A_NODE * beams.width();
            starts.extend(std::iter::from_fn(|| supply.more(most)).flatten());
        }
        let starts = beams.run(leg.stage, blunt, starts)?;

        let beams_ended = clock::now();
        if self.finish == Finish::WideBeam {
            let width = affordable_width(LEAST_LAST_WIDTH.max(2 * beams.pace.width));
            let (passage, _) = beams.through(leg.stage, &sharp[0], starts, width)?;
            passage
                .arrivals
                .iter()
                .filter_map(|start| leg.solution(start, &[]))
                .for_each(|own| incumbent.offer(own));
        } else {
            let limits = (allowance.most_moves, beams.allowance.nodes);
            let mut search = Deepening::new(&leg, sharp, incumbent, limits, control);
            search.run(starts, (!self.phases.has_beams()).then_some(supply));
        }
        let finish = if sharp.len() == 1 { clock::now() - beams_ended } else { Duration::ZERO };
        Ok(Pace { longest_finish: self.pace.longest_finish.max(finish), ..beams.pace })
    }
}

impl Beams<'_> {
    /// The width of the next beam.
    fn width(&self) -> usize {
        let Width::Fixed(width) = self.allowance.width else {
            let (so_far, left) = (&self.pace.prices, self.control.time_left());
            let fitting = self.rounds.pace.fitting(so_far, left, self.rounds.beam_share());
            return affordable_width(fitting).max(FIRST_WIDTH);
        };
        width
    }

    /// The starts that come through all these phases of a stage, the earliest first.
    fn run(
        &mut self,
        stage: &Stage,
        guides: &[Guide],
        mut starts: Vec<Start>,
    ) -> Result<Vec<Start>, Error> {
        for guide in guides {
            // The first round works these out, which is no part of a phase's price.
            stage.renamings(guide.phase);
            let (width, started) = (self.width(), clock::now());
            let (passage, spent) = self.through(stage, guide, starts, width)?;
            // A phase that no board has come to says nothing of its price.
            let price = (clock::now() - started).as_secs_f64() / spent as f64;
            let before = self.rounds.pace.prices.get(self.pace.prices.len());
            self.pace.prices.push(*before.filter(|_| passage.nodes == 0).unwrap_or(&price));
            self.pace.width = self.pace.width.max(width);
            self.allowance.nodes =
                self.allowance.nodes.saturating_add(NODES_A_BEAM_NODE * passage.nodes);
            starts = passage.arrivals;
        }
        Ok(starts)
    }

    /// Runs a beam, and gives the sum of the widths that it took. To try one that gets nowhere
    /// again, wider, costs less than to lose the phases before it.
    fn through(
        &self,
        stage: &Stage,
        guide: &Guide,
        starts: Vec<Start>,
        mut width: usize,
    ) -> Result<(Passage, usize), Error> {
        let feeds_deepening =
            !self.rounds.phases.has_stages() && self.rounds.finish != Finish::WideBeam;
        let lateness = if feeds_deepening { LATENESS_BEFORE_DEEPENING } else { LATENESS };
        let entrance =
            Entrance::new(guide, starts, stage.renamings(guide.phase), [width, lateness]);
        let mut beam = Beam::new(&stage.setting, guide, entrance);
        let (mut spent, widest) = (0, WIDEST_RETRY.min(MOST_RETRY_GROWTH * width));
        loop {
            let passage = beam.run(width, self.allowance.most_moves, self.control)?;
            spent += width;
            let wider = affordable_width(RETRY_GROWTH * width);
            if !(passage.is_lost && (width + 1..=widest).contains(&wider)) {
                return Ok((passage, spent));
            }
            width = wider;
        }
    }
}
