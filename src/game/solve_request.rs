//! The request that runs a search, and reports on it as it goes.

use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::any::{AnyGame, with_game};
use super::catalogue::Catalogue;
use super::play_requests::replay;
use super::rules::{Game, HeuristicName};
use super::session::{Session, Status};
use super::textbook::{Found, Textbook};
use crate::clock;
use crate::error::Error;
use crate::notation::Notation;
use crate::problem::{Method, Problem, Repeats, Statistics};
use crate::progress::{Control, Progress, Stage};
use crate::text::{counted, quoted};

const MAX_OPS: u64 = 300_000_000;
const MAX_MEMORY: u64 = 1_200_000_000;
const MAX_TIME: Duration = Duration::from_secs(600);
/// A longer solution is reported by its length alone.
const MAX_STEPS_SENT: usize = 200_000;
const REPORT_EVERY: Duration = Duration::from_millis(100);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SolveRequest {
    problem: String,
    from: String,
    #[serde(default)]
    moves: Vec<String>,
    /// A textbook search, `table` or `quick`.
    method: String,
    repeats: Option<Repeats>,
    heuristic: Option<HeuristicName>,
    states: Option<bool>,
}

/// Sends progress, but not too often.
struct Reporter<'a> {
    send: &'a (dyn Fn(Value) + Sync),
    started: Duration,
    last_sent: Mutex<Option<Duration>>,
}

impl Reporter<'_> {
    fn report(&self, so_far: Statistics, progress: Option<Progress>) {
        let Ok(mut last_sent) = self.last_sent.try_lock() else { return };
        // Nothing more is heard while tables are being planned, so their first report is never skipped.
        let is_news = progress.is_some_and(|own| (own.stage, own.total) == (Stage::Phases, 0));
        if is_news || last_sent.is_none_or(|sent| clock::now() - sent >= REPORT_EVERY) {
            *last_sent = Some(clock::now());
            let Statistics { deque_ops, max_deque, expanded, generated } = so_far;
            let (at_least, tables_made) = match progress {
                Some(Progress { stage: Stage::Searching(bound), .. }) => (Some(bound), None),
                Some(Progress { stage: Stage::Phases, done, total }) => {
                    (None, Some(done as f64 / total.max(1) as f64))
                }
                _ => (None, None),
            };
            (self.send)(json!({
                "status": "searching", "deque_ops": deque_ops, "max_deque": max_deque, "expanded": expanded,
                "generated": generated, "at_least": at_least, "tables_made": tables_made,
                "seconds": (clock::now() - self.started).as_secs_f64(),
            }));
        }
    }
}

pub(super) fn solve(
    request: &SolveRequest,
    games: &Catalogue,
    control: Control,
    send: &(dyn Fn(Value) + Sync),
) -> Result<Value, Error> {
    let entry = games.get(&request.problem)?;
    let textbook = request.textbook()?;
    with_game!(&entry.game, |game| {
        if let Some(textbook) = textbook {
            textbook.problem(game, control)?;
        } else if !matches!(entry.game, AnyGame::Tiles(_)) {
            return Err(Error::input(format!(
                "{} has no table; use one of the searches",
                game.name()
            )));
        }
        let mut session =
            Session::new(game, game.parse_start(&request.from, Notation::Name)?.state);
        let is_lost = |session: &Session<_>| session.status() == Status::Lost;
        match replay(&mut session, &request.moves)? {
            Some(why) => return Err(Error::input(why)),
            None if is_lost(&session) => {
                return Err(Error::input("the game is lost; undo a move first"));
            }
            None => {}
        }
        // The first report says that the request was sound, and that the search has begun.
        let reporter = Reporter { send, started: clock::now(), last_sent: Mutex::new(None) };
        reporter.report(Statistics::default(), None);
        let found = match textbook {
            Some(textbook) => {
                textbook.run(&session, control, |so_far| reporter.report(so_far, None))?
            }
            None => ask_tables(&session, request.method == "quick", control, &reporter)?,
        };
        let mut result = found.json(game, MAX_STEPS_SENT);
        if textbook.is_none() {
            result["at_least"] = json!(found.outcome.at_least());
        }
        result["seconds"] = json!((clock::now() - reporter.started).as_secs_f64());
        if let Some(steps) = found
            .steps()
            .filter(|steps| request.states != Some(false) && steps.len() <= MAX_STEPS_SENT)
        {
            let mut steps = steps.iter();
            let states = std::iter::successors(Some(session.state().to_owned()), |state| {
                game.problem().apply(state, *steps.next()?)
            });
            let (texts, pictures): (Vec<_>, Vec<_>) =
                states.map(|state| (game.text(&state), game.picture(&state))).unzip();
            result["states"] = texts.into();
            result["pictures"] = pictures.into();
        }
        Ok(result)
    })
}

impl SolveRequest {
    /// The search to run, unless the tables are to answer.
    fn textbook(&self) -> Result<Option<Textbook>, Error> {
        if ["table", "quick"].contains(&self.method.as_str()) {
            return Ok(None);
        }
        let method: Method = serde_json::from_value(json!(self.method)).map_err(|_| {
            Error::input(format!("there is no such method as {}", quoted(&self.method)))
        })?;
        let Self { heuristic, repeats, .. } = *self;
        Ok(Some(Textbook {
            method,
            heuristic,
            repeats,
            max_ops: MAX_OPS,
            memory: MAX_MEMORY,
            traced_steps: 0,
        }))
    }
}

fn ask_tables(
    session: &Session<impl Game>,
    is_quick: bool,
    control: Control,
    reporter: &Reporter,
) -> Result<Found, Error> {
    let observer = |progress| reporter.report(Statistics::default(), Some(progress));
    let control = control.max_time(MAX_TIME).progress(&observer);
    let outcome =
        if is_quick { session.good_solution(control) } else { session.solution(control) }?;
    let reason = match outcome.at_least() {
        Some(at_least) => format!("a solution needs at least {}", counted(at_least, "move")),
        None => session
            .game
            .obstacle(session.state())
            .unwrap_or("no way to the goal is left".to_owned()),
    };
    Ok(Found::new(session, outcome, reason))
}
