//! Rewrites the command line into the one form that the parser knows.

use std::ffi::OsString;

use clap::{CommandFactory, Subcommand};

use crate::Command;

/// Puts the command first, or `solve` if there is none, and keeps `-1` from being read as a flag.
pub fn normalised(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = arguments.map(shield_dash).collect();
    let mut at = 1;
    while let Some(argument) = arguments.get(at) {
        match argument.to_string_lossy().as_ref() {
            "-h" | "--help" | "-V" | "--version" | "help" if at == 1 => return arguments,
            word if Command::has_subcommand(word) => {
                let takes_moves = matches!(word, "check" | "apply" | "order" | "shorten");
                arguments[1..=at].rotate_right(1);
                if takes_moves {
                    arguments.iter_mut().for_each(shield_inverse);
                }
                return arguments;
            }
            "--" => break,
            "-p" => at += 2,
            word if word.starts_with("--") && !word.contains('=') && !is_switch(&word[2..]) => {
                at += 2;
            }
            word if word.starts_with('-') => at += 1,
            _ => break,
        }
    }
    if arguments.len() > 1 {
        arguments.insert(1, "solve".into());
    }
    arguments
}

/// Whether the option takes no value, in the first command that has it.
fn is_switch(name: &str) -> bool {
    let takes_value = |command: &clap::Command| {
        Some(
            command
                .get_arguments()
                .find(|option| option.get_long() == Some(name))?
                .get_action()
                .takes_values(),
        )
    };
    let mut lookup = Command::command();
    let found = lookup.get_subcommands_mut().find_map(|command| {
        command.build();
        takes_value(command)
    });
    found == Some(false)
}

/// A flag's dash is followed by a letter or another dash. Before anything else it begins a move or
/// a board, and their readers skip the space put in front of it.
fn shield_dash(argument: OsString) -> OsString {
    match argument.to_str().and_then(|text| text.strip_prefix('-')) {
        Some(rest) if rest.starts_with(|c: char| c != '-' && !c.is_alphabetic()) => {
            format!(" -{rest}").into()
        }
        _ => argument,
    }
}

/// Among moves, `-R` or `-f0` undoes one. Only the two short flags of those commands stay flags.
fn shield_inverse(argument: &mut OsString) {
    let name = argument.to_str().and_then(|text| text.strip_prefix('-'));
    if let Some(name) = name.filter(|name| name.starts_with(char::is_alphabetic))
        && name != "h"
        && !name.starts_with('p')
    {
        *argument = format!(" -{name}").into();
    }
}
