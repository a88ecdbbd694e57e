//! `--threads`.

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use rayon::ThreadPoolBuilder;

use super::help::LIMITS;

#[derive(Args, Clone, Copy)]
pub struct Threads {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::from(1..=1024), help_heading = LIMITS)]
    pub threads: Option<usize>,
}

impl Threads {
    /// Sets up rayon's threads: so many, or one a core. It must come before any work.
    pub fn start(self, with_this_one: bool) -> Result<()> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0));
        if with_this_one { pool.use_current_thread() } else { pool }
            .build_global()
            .context("cannot start the threads")
    }
}
