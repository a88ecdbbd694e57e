//! A sheet's cells as the text that it shows for them. Only those with a value take any room.

use std::collections::BTreeMap;

use calamine::{Data, Dimensions, ExcelDateTime};

/// Every row is made as wide as the widest, as in CSV; but a stray cell past this widens only its own.
const MOST_PADDING: u32 = 1024;
const MILLIS_A_DAY: f64 = 86_400_000.0;

/// By row, and then by column, both from 0.
#[derive(Default)]
pub(super) struct Cells(BTreeMap<u32, BTreeMap<u32, String>>);

impl Cells {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn rows(&self) -> usize {
        self.0.len()
    }

    pub fn set(&mut self, (row, column): (u32, u32), value: &Data) {
        let text = match value {
            Data::DateTime(time) => date_or_time(time),
            Data::DateTimeIso(date) => date.replace('T', " ").replace(" 00:00:00", ""),
            Data::DurationIso(time) => {
                time.replace("PT", "").replace(['H', 'M'], ":").replace('S', "")
            }
            other => other.to_string(),
        };
        if !text.is_empty() {
            self.0.entry(row).or_default().insert(column, text);
        }
    }

    /// Gives a merged cell's value to each row that it spans. A row with nothing of its own is just
    /// a part of the one above, and stays empty.
    pub fn fill_down(
        &mut self,
        &Dimensions { start: (top, column), end: (bottom, _) }: &Dimensions,
    ) {
        let value = self.0.get(&top).and_then(|row| row.get(&column)).cloned();
        if let Some(value) = value.filter(|_| top < bottom) {
            for (_, row) in self.0.range_mut(top..=bottom) {
                row.insert(column, value.clone());
            }
        }
    }

    /// The empty rows and columns are kept, so that a line's number is that of its row, and a
    /// field's that of its column.
    pub fn as_text(&self) -> Vec<u8> {
        let width = |row: &BTreeMap<u32, String>| row.keys().last().map_or(0, |last| last + 1);
        let usual =
            self.0.values().map(width).filter(|&own| own <= MOST_PADDING).max().unwrap_or(0);
        let mut text = Vec::new();
        let mut lines = 0;
        for (&number, row) in &self.0 {
            text.extend((lines..number).map(|_| b'\n'));
            lines = number + 1;
            let fields =
                (0..width(row).max(usual)).map(|at| row.get(&at).map_or("", String::as_str));
            let mut writer = csv::WriterBuilder::new();
            let mut writer = writer.delimiter(b'\t').buffer_capacity(256).from_writer(&mut text);
            writer.write_record(fields).expect("memory can be written to");
        }
        text
    }
}

/// A cell's name in its sheet, such as `B2`.
pub(super) fn reference((row, column): (u32, u32)) -> String {
    let places = std::iter::successors(Some(column), |&rest| (rest / 26).checked_sub(1));
    let letters = Vec::from_iter(places.map(|rest| char::from(b'A' + (rest % 26) as u8)));
    format!("{}{}", String::from_iter(letters.iter().rev()), u64::from(row) + 1)
}

/// A length of time, and a time of day, are kept as parts of a day and have no date.
fn date_or_time(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    if time.is_datetime() && days >= 1.0 {
        let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
        let whole = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
        return whole.replace(" 00:00:00", "");
    }
    let millis = (days.abs() * MILLIS_A_DAY).round() as u64;
    let (sign, seconds) = (if days < 0.0 { "-" } else { "" }, millis / 1000);
    let fraction = format!(".{:03}", millis % 1000);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}{:02}:{:02}:{:02}{fraction}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
