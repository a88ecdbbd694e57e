//! Takes the decoration off a board's text, and finds a blank that is written as nothing.

use std::borrow::Cow;

/// Without a terminal's colour codes.
pub(crate) fn without_colours(text: &str) -> Cow<'_, str> {
    if !text.contains("\x1b[") {
        return Cow::Borrowed(text);
    }
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
            .strip_prefix(['m', 'K'])
        {
            Some(rest) => plain += rest,
            None => plain += &format!("\x1b[{piece}"),
        }
    }
    Cow::Owned(plain)
}

fn is_box_drawing(c: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&c)
}

/// With colours, boxes and LaTeX turned into the separators that they stand for.
pub(super) fn tidied(text: &str) -> Cow<'_, str> {
    if !text.contains(|c| matches!(c, '\x1b' | '\\' | '&' | '$') || is_box_drawing(c)) {
        return Cow::Borrowed(text);
    }
    let text = without_colours(text);
    let mut plain = String::new();
    let mut rest = text.as_ref();
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' => match latex_command(rest) {
                Some(after) => rest = after,
                None => plain.push(if ["[", "]"].iter().any(|b| rest.starts_with(b)) {
                    ' '
                } else {
                    '\n'
                }),
            },
            '&' => plain.push(','),
            '│' | '┃' | '║' | '┆' | '┊' => plain.push('|'),
            _ if c == '$' || is_box_drawing(c) => plain.push(' '),
            _ => plain.push(c),
        }
    }
    Cow::Owned(plain)
}

/// What follows a command that draws no tile, given the text after its backslash.
fn latex_command(text: &str) -> Option<&str> {
    let mut rest = ["begin{", "end{"]
        .iter()
        .find_map(|name| Some(text.strip_prefix(name)?.split_once('}')?.1));
    // An array says how its columns are set: `{|c|c|}`.
    if let Some((columns, after)) = rest.and_then(|rest| rest.strip_prefix('{')?.split_once('}')) {
        rest = if columns.chars().all(|c| "clr| ".contains(c)) { Some(after) } else { rest };
    }
    rest.or_else(|| ["hline", "left", "right"].iter().find_map(|name| text.strip_prefix(name)))
}

/// Whether a line only frames a board: the edge of a box, or LaTeX's `\begin{pmatrix}`.
pub(crate) fn is_decoration(line: &str) -> bool {
    match tidied(line) {
        _ if ["\\[", "\\]"].contains(&line.trim()) => true,
        Cow::Owned(plain) => plain.trim().is_empty(),
        Cow::Borrowed(_) => false,
    }
}

/// Each way to write `_` where the text leaves a cell empty, or a gap in aligned columns.
pub(super) fn with_a_blank(text: &str) -> Vec<String> {
    let filled = |at: usize| format!("{} _ {}", &text[..at], &text[at..]);
    let is_edge = |c: Option<char>| c.is_none_or(|c| "\n\r[]{}()/".contains(c));
    let mut candidates = Vec::new();
    for (at, separator) in text.match_indices([',', '|', ';', '\t']) {
        let before = text[..at].trim_end_matches(' ').chars().next_back();
        let after = text[at + 1..].trim_start_matches(' ');
        // A bar at the edge of a row is its frame, and a comma after a bracket is between rows.
        let joins_cells = separator != "|";
        if joins_cells && is_edge(before) && !before.is_some_and(|c| "]})".contains(c)) {
            candidates.push(filled(at));
        }
        if after.starts_with(separator)
            || joins_cells && is_edge(after.chars().next()) && !after.starts_with(['[', '{', '('])
        {
            candidates.push(filled(at + 1));
        }
    }
    candidates.extend(gap_filled(text));
    candidates
}

fn gap_filled(text: &str) -> Option<String> {
    // The columns that each word of a line covers.
    let spans = |line: &str| {
        let characters: Vec<(usize, char)> = line.chars().enumerate().collect();
        let words = characters
            .split(|(_, c)| c.is_whitespace() || *c == '|')
            .filter(|word| !word.is_empty());
        words.map(|word| (word[0].0, word[word.len() - 1].0)).collect::<Vec<_>>()
    };
    let mut lines: Vec<String> =
        text.lines().filter(|line| !line.trim().is_empty()).map(str::to_owned).collect();
    let rows: Vec<_> = lines.iter().map(|line| spans(line)).collect();
    let short = (0..rows.len()).min_by_key(|&row| rows[row].len())?;
    let mut full = rows.iter().filter(|row| row.len() == rows[short].len() + 1);
    let (first, lines_up) =
        (full.next()?, |a: &(usize, usize), b: &(usize, usize)| a.0 == b.0 || a.1 == b.1);
    if !full.all(|row| row.iter().zip(first).all(|(a, b)| lines_up(a, b))) {
        return None;
    }
    let gap = (0..first.len()).find(|&gap| {
        let others = first.iter().enumerate().filter(|&(column, _)| column != gap);
        others.zip(&rows[short]).all(|((_, a), b)| lines_up(a, b))
    })?;
    let mut words: Vec<&str> = lines[short]
        .split(|c: char| c.is_whitespace() || c == '|')
        .filter(|w| !w.is_empty())
        .collect();
    words.insert(gap, "_");
    lines[short] = words.join(" ");
    Some(lines.join("\n").replace('|', " "))
}
