//! Reads the KPuzzle definitions of cubing.js and twips.

use indexmap::IndexMap;
use serde::Deserialize;

use super::definition::Definition;
use super::other_keys::OtherKeys;
use super::sets::{Derived, MAX_DEFINITIONS, Set, Sets};
use crate::error::Error;
use crate::puzzle::{Piece, check_puzzle_name};
use crate::text::{json_fault, printable, quoted};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct KPuzzle {
    name: String,
    orbits: Vec<Orbit>,
    default_pattern: IndexMap<String, Pattern>,
    moves: IndexMap<String, IndexMap<String, Transformation>>,
    derived_moves: Option<IndexMap<String, String>>,
    #[serde(flatten)]
    other_keys: OtherKeys,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Orbit {
    orbit_name: String,
    num_pieces: usize,
    num_orientations: u8,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Pattern {
    pieces: Vec<u16>,
    orientation: Vec<u8>,
    /// 0 stands for the orbit's own number of orientations.
    orientation_mod: Option<Vec<u8>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Transformation {
    permutation: Vec<usize>,
    /// A negative one turns the other way.
    orientation_delta: Vec<i16>,
}

pub(super) fn parse(text: &str) -> Result<Definition, Error> {
    let file: KPuzzle = serde_json::from_str(text).map_err(|error| {
        let cause = printable(&json_fault(&error)).into_owned();
        Error::on_line(error.line().max(1), format!("this is not a KPuzzle definition: {cause}"))
    })?;
    file.other_keys.require_harmless()?;
    check_puzzle_name(&file.name).map_err(Error::definition)?;
    let mut sets = Sets::default();
    let mut goal = Vec::new();
    for orbit in &file.orbits {
        let set = Set {
            name: orbit.orbit_name.clone(),
            size: orbit.num_pieces,
            ways: orbit.num_orientations,
        };
        sets.add_set(set).map_err(Error::definition)?;
    }
    sets.cells().map_err(Error::definition)?;
    for orbit in &file.orbits {
        goal.extend(pieces(orbit, file.default_pattern.get(&orbit.orbit_name))?);
    }
    let derived = file.derived_moves.unwrap_or_default();
    if file.moves.len() + derived.len() > MAX_DEFINITIONS {
        return Err(Error::definition(format!("more than {MAX_DEFINITIONS} moves are defined")));
    }
    for (name, orbits) in &file.moves {
        let (sources, turns) = transformation(&file.orbits, orbits)
            .map_err(|fault| Error::definition(format!("move {}: {fault}", quoted(name))))?;
        sets.add_turn(None, name, &sources, &turns)?;
    }
    let derived = derived.into_iter().filter(|(name, _)| file.moves.get(name).is_none());
    sets.derived.extend(derived.map(|(name, moves)| Derived {
        line: None,
        name,
        moves,
        is_alias: false,
    }));
    sets.finish(file.name, goal, true)
}

fn pieces(orbit: &Orbit, pattern: Option<&Pattern>) -> Result<Vec<Piece>, Error> {
    let size = orbit.num_pieces;
    let ways = orbit.num_orientations;
    let is_whole = |pattern: &&Pattern| {
        [pattern.pieces.len(), pattern.orientation.len()] == [size; 2]
            && pattern.orientation_mod.as_ref().is_none_or(|moduli| moduli.len() == size)
            && pattern.orientation.iter().all(|&twist| twist < ways)
    };
    let pattern = pattern.filter(is_whole).ok_or_else(|| {
        let orbit = quoted(&orbit.orbit_name);
        Error::definition(format!(
            "defaultPattern needs {size} pieces for {orbit}, and as many orientations below {ways}"
        ))
    })?;
    let piece = |cell: usize| {
        let modulus = pattern
            .orientation_mod
            .as_ref()
            .map(|moduli| moduli[cell])
            .filter(|&modulus| modulus > 0)
            .unwrap_or(ways);
        Piece {
            twist: pattern.orientation[cell] % modulus,
            ..Piece::upright(pattern.pieces[cell], modulus)
        }
    };
    let pieces: Vec<Piece> = (0..size).map(piece).collect();
    let clashes = |a: &&Piece| {
        !ways.is_multiple_of(a.modulus)
            || pieces.iter().any(|b| a.label == b.label && a.modulus != b.modulus)
    };
    match pieces.iter().find(clashes) {
        Some(piece) => Err(Error::definition(format!(
            "orbit {}: the orientationMod of piece {} must divide {ways}, and be the same for all pieces of that number",
            quoted(&orbit.orbit_name),
            piece.label
        ))),
        None => Ok(pieces),
    }
}

/// Each cell's source and turn. An orbit that is left out stays as it is.
fn transformation(
    orbits: &[Orbit],
    given: &IndexMap<String, Transformation>,
) -> Result<(Vec<usize>, Vec<u8>), String> {
    // twips's own files keep orbits that were dropped. Beside a missing one, it is a misspelling.
    if orbits.iter().any(|orbit| given.get(&orbit.orbit_name).is_none())
        && let Some((name, _)) =
            given.iter().find(|(name, _)| orbits.iter().all(|orbit| orbit.orbit_name != **name))
    {
        return Err(format!("there is no orbit {}", quoted(name)));
    }
    let mut sources = Vec::new();
    let mut turns = Vec::new();
    for Orbit { orbit_name, num_pieces: size, num_orientations: ways } in orbits {
        let first = sources.len();
        let still =
            Transformation { permutation: (0..*size).collect(), orientation_delta: vec![0; *size] };
        let Transformation { permutation, orientation_delta } =
            given.get(orbit_name).unwrap_or(&still);
        if [permutation.len(), orientation_delta.len()] != [*size; 2]
            || permutation.iter().any(|&piece| piece >= *size)
        {
            return Err(format!(
                "{} needs each of 0 to {} once, and as many twists",
                quoted(orbit_name),
                size - 1
            ));
        }
        sources.extend(permutation.iter().map(|piece| first + piece));
        let forwards = |&turn: &i16| if turn < 0 { turn.rem_euclid((*ways).into()) } else { turn };
        turns.extend(
            orientation_delta.iter().map(|turn| forwards(turn).try_into().unwrap_or(u8::MAX)),
        );
    }
    Ok((sources, turns))
}
