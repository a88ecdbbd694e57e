//! The headings of `--help`. A command's usual options come first, under none.

pub const LIMITS: &str = "Limits";
pub const TABLES: &str = "Tables";
