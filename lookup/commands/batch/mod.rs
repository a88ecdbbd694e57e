//! `lookup batch`: a shortest solution for each board of some files.

mod results;
mod solving;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use permtable::input::Settings;
use permtable::text::{counted, grouped};

use self::solving::Solving;
use super::Answer;
use crate::cli::note;
use crate::cli::work::watched;
use crate::effort::Effort;
use crate::given::Given;
use crate::output::{Format, FormatName};
use crate::sheet::{Sheet, Tally, require_plain_names};
use crate::steps::Steps;
use crate::style::Join;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    effort: Effort,

    #[command(flatten)]
    format: Format<true, false, true>,

    #[command(flatten)]
    pub sheet: Sheet,

    /// Start each board from its shortest answer in this file, as --quick, and never give a longer one.
    /// Rows are joined by their id. It may be repeated
    #[arg(long, value_name = "SUBMISSION", conflicts_with_all = ["any_side", "free", "solutions"])]
    answers: Vec<PathBuf>,

    /// At the end, say how many boards the searches looked at
    #[arg(long)]
    nodes: bool,

    #[command(flatten)]
    join: Join,

    #[command(flatten)]
    steps: Steps,
}

impl Options {
    pub fn run(&self, out: &mut (dyn Write + Send)) -> Result<Answer> {
        self.sheet.start_threads()?;
        self.require_agreement()?;
        if self.format.name != FormatName::Submission {
            return self.solve(out);
        }
        // Ctrl-C must wait for a submission's last row. Signals are caught once some work has asked for them.
        watched(false, |control| control.go_on().map_err(Into::into).and_then(|()| self.solve(out)))
    }

    fn solve(&self, out: &mut (dyn Write + Send)) -> Result<Answer> {
        let (sheet, format) = (&self.sheet, self.format.name);
        let (siblings, stand_in) = sheet.siblings()?;
        let has_stand_in = stand_in.is_some();
        let oracle = stand_in.map_or_else(|| sheet.choice.oracle(), Ok)?;
        let usual = (!has_stand_in).then_some(&oracle);
        let notation = sheet.notation.for_puzzle(oracle.puzzle())?;
        let freedom = self.steps.freedom(oracle.puzzle())?;
        let given = Given::read(&self.answers)?;
        if let Some(oracle) = usual {
            if format == FormatName::Submission {
                require_plain_names(oracle.puzzle())?;
            }
            if self.is_quick() {
                sheet.bounds.prepare_quick(oracle)?;
            }
        }
        let mut settings =
            sheet.settings(Settings::new(freedom.puzzle()), notation, siblings.as_ref());
        settings.keep_columns = format != FormatName::Text || given.is_some();
        settings.undoes_scrambles = self.is_quick();
        let mut fields = vec!["status", "length", "moves", "error"];
        fields.extend((sheet.bounds.are_given() || self.is_quick()).then_some("at_least"));
        fields.extend(given.as_ref().map(|_| "given"));

        let solving = Solving::new(self, &oracle, &freedom, notation, given.as_ref());
        let tally = sheet.run(out, usual, settings, (format, &fields), &solving)?;
        solving.results.note_the_gap(format);
        given.as_ref().inspect(|given| given.note_the_rest());
        self.note_the_failures(&tally);
        solving.results.note_the_total(format);
        if self.nodes {
            note(format!("nodes: {}", grouped(oracle.nodes())));
        }
        Ok(tally.answer)
    }

    /// Whoever holds answers, or wants a submission, wants a good solution of every board.
    fn is_quick(&self) -> bool {
        self.effort.quick || !self.answers.is_empty() || self.format.name == FormatName::Submission
    }

    fn require_agreement(&self) -> Result<()> {
        let changes_the_moves = self.steps.are_given()
            || self.join.join.is_some()
            || self.sheet.choice.variant.metric == Some(permtable::Metric::Multi);
        ensure!(
            !(self.format.name == FormatName::Submission && changes_the_moves),
            "a submission has a competition's own moves, apart by dots; leave out --any-side, --free, --solutions, --join and --metric"
        );
        ensure!(
            !self.effort.quick || self.steps.solutions.is_none(),
            "--quick gives one solution for each board; leave out --solutions"
        );
        Ok(())
    }

    fn note_the_failures(&self, tally: &Tally) {
        if tally.answer == Answer::Yes {
            return;
        }
        let is_a_submission = self.format.name == FormatName::Submission;
        note(format!(
            "{}: {} solved, {} unsolvable{}, {}{}",
            counted(tally.all(), "board"),
            tally.of("solved"),
            tally.of("unsolvable"),
            tally.mention("gave up"),
            counted(tally.of("error"), "error"),
            if is_a_submission {
                "; a row with no solution has no moves, and a scorer will refuse it"
            } else {
                ""
            }
        ));
    }
}
