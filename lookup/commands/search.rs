//! `lookup search`: the textbook searches, one at a time or side by side.

use std::io::{IsTerminal, Write, stdout};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use indicatif::{ProgressBar, ProgressFinish};
use permtable::Control;
use permtable::game::{Found, Game, HeuristicName, Session, Textbook, with_game};
use permtable::problem::{Method, Outcome, Problem, Repeats, Snapshot};
use permtable::text::grouped;
use serde_json::{Value, json};

use super::Answer;
use crate::cli::help::LIMITS;
use crate::cli::{note, parse_size};
use crate::output::Format;
use crate::problem::ProblemChoice;
use crate::style::Join;
use crate::tables::{AFTER_THE_USUAL, hiding};

/// On a terminal, a longer solution is shown by this many of its moves, half from each end.
const MOST_MOVES_SHOWN: usize = 100;

#[derive(Args)]
#[command(next_display_order = AFTER_THE_USUAL, mut_args = hiding(&["phases"]))]
pub struct Options {
    #[command(flatten)]
    pub problem: ProblemChoice,

    /// Which state comes off the frontier next
    #[arg(long, value_enum, default_value_t = Method::BreadthFirst)]
    method: Method,

    /// The estimate of greedy, astar and idastar in a puzzle [default: manhattan]
    #[arg(long, value_enum)]
    heuristic: Option<HeuristicName>,

    /// Which repeated states to drop [default: seen for ucs, greedy and astar; else path]
    #[arg(long, value_enum)]
    repeats: Option<Repeats>,

    /// Run every method, with every heuristic or the one chosen, and print one table
    #[arg(long, conflicts_with_all = ["method", "trace"])]
    compare: bool,

    /// Show the frontier after each of the first N steps [default: 10]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "10", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    trace: Option<u16>,

    /// Give up after this many deque operations [default: 300000000; with --compare, 5000000]
    #[arg(long, value_name = "N", help_heading = LIMITS)]
    max_ops: Option<u64>,

    /// Give up before using more memory than this
    #[arg(long, value_name = "SIZE", default_value = "2GB", value_parser = parse_size, help_heading = LIMITS)]
    memory: u64,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    join: Join,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let (game, from) = self.problem.game()?;
        let Self { method, heuristic, repeats, memory, .. } = *self;
        let max_ops = self.max_ops.unwrap_or(if self.compare { 5_000_000 } else { 300_000_000 });
        let textbook = Textbook {
            method,
            heuristic,
            repeats,
            max_ops,
            memory,
            traced_steps: self.trace.unwrap_or(0).into(),
        };
        with_game!(&game, |game| {
            let usual = || {
                game.usual_start().with_context(|| {
                    format!("{} has no start of its own; give one with --from BOARD", game.name())
                })
            };
            let session =
                Session::new(game, from.map_or_else(usual, |text| Ok(game.parse(&text)?))?);
            if self.compare {
                self.compare(&session, textbook, out)
            } else {
                self.search(&session, textbook, out)
            }
        })
    }

    fn search(
        &self,
        session: &Session<impl Game>,
        textbook: Textbook,
        out: &mut dyn Write,
    ) -> Result<Answer> {
        let game = session.game;
        let (found, time) = timed(session, textbook)?;
        let mut object = found.json(game, usize::MAX);
        if self.trace.is_some() {
            let problem = textbook.problem(game, Control::default())?;
            let steps = found.trace.iter().map(|snapshot| traced(session, &problem, snapshot));
            if self.format.is_json() {
                object["trace"] = steps.collect();
            } else {
                (1..).zip(steps).try_for_each(|(number, step)| {
                    print_step(out, number, &step, textbook.method)
                })?;
            }
        }
        let mut lines = vec![match (&found.outcome, found.reason.as_deref().unwrap_or_default()) {
            (Outcome::Solved(steps), _) => format!(
                "solution   {}\nlength     {}",
                solution(&game.problem().moves(), steps, &self.join),
                steps.len()
            ),
            (Outcome::Unsolvable(_), why) => format!("no solution: {why}"),
            (_, why) => format!("gave up: {why}"),
        }];
        let statistics = found.statistics;
        lines.push(match textbook.method {
            Method::BreadthFirst | Method::DepthFirst => {
                format!("deque ops  {}\nmax deque  {}", statistics.deque_ops, statistics.max_deque)
            }
            _ => format!("frontier   {} at most", statistics.max_deque),
        });
        lines.push(format!(
            "time       {time:.1?}\nexpanded   {}\ngenerated  {}",
            statistics.expanded, statistics.generated
        ));
        lines.extend(
            found
                .cost
                .zip(game.cost_unit())
                .map(|(cost, unit)| format!("cost       {cost} {unit}")),
        );
        lines.extend(found.cost.map(|_| {
            format!(
                "optimal    {}",
                textbook
                    .promise(game)
                    .map_or("not promised by this method".to_owned(), |unit| format!(
                        "yes, in {unit}"
                    ))
            )
        }));
        self.format.print(out, &lines.join("\n"), object)?;
        if found.outcome.at_least().is_some() {
            out.flush()?;
            let seen = if textbook.drops_all_seen() || textbook.method.is_deepening() {
                ""
            } else {
                "--repeats seen, "
            };
            note(format!(
                "try {seen}a higher --max-ops or --memory, or, for a puzzle, its table: `lookup solve`"
            ));
        }
        Ok(Answer::of(&found.outcome))
    }

    fn compare(
        &self,
        session: &Session<impl Game>,
        usual: Textbook,
        out: &mut dyn Write,
    ) -> Result<Answer> {
        let game = session.game;
        let mut heuristics: Vec<_> = HeuristicName::value_variants()
            .iter()
            .copied()
            .filter(|one| game.heuristics(Control::default()).contains(one))
            .map(Some)
            .collect();
        if heuristics.is_empty() || usual.heuristic.is_some() {
            heuristics = vec![usual.heuristic];
        }
        game.guided(heuristics[0], Control::default())?;
        if !self.format.is_json() {
            print_row(
                out,
                [
                    "method",
                    "heuristic",
                    "length",
                    "cost",
                    "expanded",
                    "generated",
                    "frontier",
                    "b*",
                    "time",
                    "least",
                ]
                .map(String::from),
            )?;
        }
        let mut best = Answer::Incomplete;
        for &method in Method::value_variants() {
            for &heuristic in if method.is_informed() { &heuristics[..] } else { &[None] } {
                let repeats = usual.repeats.filter(|_| !method.is_deepening());
                let textbook = Textbook { method, heuristic, repeats, ..usual };
                let (found, time) = timed(session, textbook)?;
                let mut object = found.json(game, 0);
                object["method"] = json!(method);
                object["heuristic"] = json!(heuristic);
                object["least"] = json!(textbook.promise(game));
                best = best.min(Answer::of(&found.outcome));
                let cell = |key: &str| {
                    object[key]
                        .as_u64()
                        .map(grouped)
                        .or(object[key].as_str().map(String::from))
                        .unwrap_or("-".to_owned())
                };
                if self.format.is_json() {
                    writeln!(out, "{object}")?;
                } else {
                    let length = cell(if found.cost.is_some() { "length" } else { "status" });
                    let branching = found.branching().map_or("-".to_owned(), |b| format!("{b:.2}"));
                    print_row(
                        out,
                        [
                            cell("method"),
                            cell("heuristic"),
                            length,
                            cell("cost"),
                            cell("expanded"),
                            cell("generated"),
                            cell("max_deque"),
                            branching,
                            format!("{time:.1?}"),
                            cell("least"),
                        ],
                    )?;
                }
                out.flush()?;
            }
        }
        Ok(best)
    }
}

fn timed(session: &Session<impl Game>, textbook: Textbook) -> Result<(Found, Duration)> {
    let started = Instant::now();
    let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
    let found = textbook.run(session, Control::default(), move |so_far| {
        spinner.set_message(format!("{} deque operations", grouped(so_far.deque_ops)));
    });
    Ok((found?, started.elapsed()))
}

fn print_row(
    out: &mut dyn Write,
    [method, heuristic, length, cost, expanded, generated, frontier, branching, time, least]: [String; 10],
) -> Result<()> {
    Ok(writeln!(
        out,
        "{method:<8}{heuristic:<10}{length:>10}{cost:>8}{expanded:>11}{generated:>11}{frontier:>11}{branching:>6}{time:>9}  {least}"
    )?)
}

fn solution(names: &[String], steps: &[usize], join: &Join) -> String {
    let mut shown = Vec::from_iter(steps.iter().map(|&step| names[step].as_str()));
    let left_out = steps.len().saturating_sub(MOST_MOVES_SHOWN);
    let gap = format!("… {} more (a pipe or a file gets them all) …", grouped(left_out));
    if left_out > 0 && stdout().is_terminal() {
        shown.splice(MOST_MOVES_SHOWN / 2..MOST_MOVES_SHOWN / 2 + left_out, [gap.as_str()]);
    }
    join.list(shown)
}

fn traced<G: Game>(session: &Session<G>, problem: &G::Problem, snapshot: &Snapshot) -> Value {
    let node = |steps: &Vec<usize>| {
        let (state, cost) = session.after(steps);
        json!({ "state": session.game.text(&state), "depth": steps.len(), "g": cost, "h": problem.estimate(&state) })
    };
    json!({ "taken": node(&snapshot.taken), "frontier": snapshot.frontier.iter().map(node).collect::<Value>(), "waiting": snapshot.waiting, "bound": snapshot.bound })
}

fn print_step(out: &mut dyn Write, number: usize, step: &Value, method: Method) -> Result<()> {
    let node = |node: &Value| {
        let figure = |key: &str| node[key].as_u64().unwrap_or(0);
        let figures = match method {
            Method::UniformCost => format!("g={}", figure("g")),
            Method::Greedy => format!("h={}", figure("h")),
            Method::AStar | Method::IdaStar => {
                format!("g={} h={} f={}", figure("g"), figure("h"), figure("g") + figure("h"))
            }
            _ => format!("depth {}", figure("depth")),
        };
        format!("{}  {figures}", node["state"].as_str().unwrap_or_default())
    };
    let bound = step["bound"].as_u64().map_or(String::new(), |bound| format!("  (bound {bound})"));
    writeln!(out, "step {number}: take {}{bound}", node(&step["taken"]))?;
    let frontier = step["frontier"].as_array().map_or(&[][..], Vec::as_slice);
    frontier.iter().try_for_each(|waiting| writeln!(out, "    {}", node(waiting)))?;
    match step["waiting"].as_u64().unwrap_or(0) - frontier.len() as u64 {
        0 if frontier.is_empty() => writeln!(out, "    none waiting\n"),
        0 => writeln!(out),
        more => writeln!(out, "    and {} more\n", grouped(more)),
    }?;
    Ok(())
}
