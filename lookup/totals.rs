//! `grade --totals`: a row for each student, with the count of each status.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use permtable::input::{Record, names_a_student};
use permtable::text::printable;
use serde_json::{Map, json};

use crate::output::{Escaping, FormatName, inert, write_csv};
use crate::sheet::lock;

const STATUSES: [&str; 6] = ["optimal", "too long", "wrong", "unsolvable", "gave up", "error"];

/// The columns that say who it is, by name. On a form, each row is a student of its own.
type Student = (Vec<(String, String)>, Option<u64>);

#[derive(Default)]
pub struct Totals {
    is_a_form: bool,
    /// For each student, their first line and their counts.
    students: Mutex<BTreeMap<Student, (u64, [usize; STATUSES.len()])>>,
}

impl Totals {
    pub fn new(is_a_form: bool) -> Self {
        Self { is_a_form, ..Self::default() }
    }

    pub fn add(&self, record: &Record, status: &str) -> Result<()> {
        let named = record.columns().iter().filter(|(name, _)| names_a_student(name));
        let mut who = Vec::from_iter(
            named.map(|(name, field)| (name.clone(), field.text().trim().to_owned())),
        );
        if who.is_empty() {
            ensure!(
                self.is_a_form,
                "line {}: --totals needs a column that names the student; call it `name`",
                record.line()
            );
            who.push(("line".to_owned(), record.line().to_string()));
        }
        let mut students = lock(&self.students);
        let (first, counts) = students
            .entry((who, self.is_a_form.then_some(record.line())))
            .or_insert((record.line(), Default::default()));
        *first = record.line().min(*first);
        counts
            .iter_mut()
            .zip(STATUSES)
            .filter(|(_, own)| *own == status)
            .for_each(|(count, _)| *count += 1);
        Ok(())
    }

    pub fn write(&self, format: FormatName, out: &mut dyn Write) -> Result<()> {
        let students = lock(&self.students);
        let mut rows = Vec::from_iter(students.iter());
        rows.sort_by_key(|(_, (first, _))| first);
        let names = indexmap::IndexSet::<&str>::from_iter(
            rows.iter().flat_map(|((who, _), _)| who.iter().map(|(name, _)| name.as_str())),
        );
        let mut table =
            vec![Vec::from_iter(names.iter().chain(&STATUSES).map(|&name| name.to_owned()))];
        for ((who, _), (_, counts)) in rows {
            if format == FormatName::Json {
                let counts = STATUSES
                    .iter()
                    .zip(counts)
                    .map(|(&status, count)| (status.to_owned(), json!(count)));
                let object = Map::from_iter(
                    who.iter().map(|(name, text)| (name.clone(), json!(text))).chain(counts),
                );
                writeln!(Escaping(&mut *out), "{}", json!(object))?;
            }
            let cell = |name: &&str| {
                who.iter()
                    .find(|(own, _)| own == name)
                    .map_or(String::new(), |(_, text)| text.clone())
            };
            table.push(names.iter().map(cell).chain(counts.iter().map(usize::to_string)).collect());
        }
        // A class's names have accents, which Excel keeps only after a byte-order mark.
        if format == FormatName::Csv && !table.iter().flatten().all(|cell| cell.is_ascii()) {
            write!(out, "\u{feff}")?;
        }
        for row in table {
            match format {
                FormatName::Json => {}
                FormatName::Csv => write_csv(out, row.iter().map(|cell| inert(cell)))?,
                _ => writeln!(
                    out,
                    "{}",
                    Vec::from_iter(row.iter().map(|cell| printable(cell))).join("\t")
                )?,
            }
        }
        Ok(())
    }
}
