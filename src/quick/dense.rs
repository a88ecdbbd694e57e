//! The breadth-first search that fills the quick methods' small tables, a byte an entry.
//!
//! Those tables are indexed by digits that a move changes directly, and not by ranks. So the
//! builder of stored tables, which works on ranks, cannot make them.

use crate::error::Error;
use crate::progress::Control;

/// Also stands for any greater distance.
pub(super) const UNREACHED: u8 = u8::MAX;
const VERTICES_A_CHECK: usize = 1 << 14;

/// The distance of each entry from the nearest goal. `origins` gives the vertices that have a move to one.
pub(super) fn distances<Vertex, Origins: Iterator<Item = Vertex>>(
    entries: usize,
    goals: Vec<Vertex>,
    entry_of: impl Fn(&Vertex) -> usize,
    origins: impl Fn(Vertex) -> Origins,
    control: Control,
) -> Result<Vec<u8>, Error> {
    let mut distances = vec![UNREACHED; entries];
    goals.iter().for_each(|goal| distances[entry_of(goal)] = 0);
    let mut level = goals;
    for depth in 1..UNREACHED {
        for (done, vertex) in std::mem::take(&mut level).into_iter().enumerate() {
            if done.is_multiple_of(VERTICES_A_CHECK) {
                control.go_on()?;
            }
            for origin in origins(vertex) {
                let distance = &mut distances[entry_of(&origin)];
                if *distance == UNREACHED {
                    *distance = depth;
                    level.push(origin);
                }
            }
        }
    }
    Ok(distances)
}
