//! Cuts a file in GAP's language into statements, and those into tokens.

use crate::error::Error;

const PROMPT: &str = "gap>";

/// What stands between two semicolons.
pub(super) struct Statement<'a> {
    /// The line of its first token.
    pub line: usize,
    pub tokens: Vec<&'a str>,
}

/// The code alone, with each line under its old number.
///
/// In a copy of a session, GAP printed the lines that have no prompt and belong to no statement. A
/// backslash joins two lines, even within a number.
pub(super) fn code_of(text: &str) -> String {
    let is_a_session = text.lines().any(|line| line.trim_start().starts_with(PROMPT));
    let mut code = String::new();
    let mut joined = 0;
    for line in text.lines() {
        let prompted = [PROMPT, ">"].iter().find_map(|own| line.trim_start().strip_prefix(own));
        let is_unfinished = || {
            let last = code.lines().last().and_then(|line| line.split('#').next());
            joined > 0
                || last
                    .is_some_and(|last| !last.trim().is_empty() && !last.trim_end().ends_with(';'))
        };
        let line = match prompted.filter(|_| is_a_session) {
            Some(typed) => typed,
            None if is_a_session && !line.contains(';') && !is_unfinished() => "",
            None => line,
        };
        match line.strip_suffix('\\').filter(|_| !line.contains('#')) {
            Some(start) => {
                code += start;
                joined += 1;
            }
            None => code.extend([line, &"\n".repeat(1 + std::mem::take(&mut joined))]),
        }
    }
    code
}

/// The statements that have any tokens. Comments are dropped, and a string is one token.
pub(super) fn statements(mut code: &str) -> Result<Vec<Statement<'_>>, Error> {
    let is_of_a_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut statements = Vec::new();
    let mut open: Option<Statement> = None;
    let mut line = 1;
    while let Some(first) = code.chars().next() {
        let length = match first {
            '#' => code.find('\n').unwrap_or(code.len()),
            '"' => string_length(code)
                .ok_or_else(|| Error::on_line(line, "a string is never closed; add `\"`"))?,
            _ if is_of_a_word(first) => code.find(|c| !is_of_a_word(c)).unwrap_or(code.len()),
            _ if code.starts_with(":=") || code.starts_with("..") => 2,
            _ => first.len_utf8(),
        };
        let token;
        (token, code) = code.split_at(length);
        match first {
            '\n' => line += 1,
            ';' => statements.extend(open.take()),
            _ if first == '#' || first.is_whitespace() => {}
            _ => open.get_or_insert(Statement { line, tokens: Vec::new() }).tokens.push(token),
        }
    }
    statements.extend(open);
    Ok(statements)
}

/// The bytes of the string that begins some code, with its quotation marks.
fn string_length(code: &str) -> Option<usize> {
    let mut is_escaped = false;
    let mut rest = code.char_indices().skip(1).take_while(|&(_, c)| c != '\n');
    let closes = |&(_, c): &(usize, char)| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        c == '"' && !was_escaped
    };
    rest.find(closes).map(|(at, _)| at + 1)
}
