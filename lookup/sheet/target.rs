//! Where a record's solution must end.

use permtable::input::Record;
use permtable::{Error, Oracle, Target};

/// Does some work towards a record's own goal, in its own puzzle and within its wildcards.
pub fn with_target<R>(
    usual: &Oracle,
    record: &Record,
    work: impl FnOnce(&Target) -> Result<R, Error>,
) -> Result<R, Error> {
    match record.puzzle() {
        Some(own) => work(&usual.for_goal_of(own).target_within(record.wildcards())),
        None => work(&usual.target(record.goal())?),
    }
}
