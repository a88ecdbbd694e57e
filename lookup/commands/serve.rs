//! `lookup serve`: the games and solvers in a browser.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result};
use clap::Args;

use super::Answer;
use crate::cli::{self, note};
use crate::game::{AnyGame, Sizes, TileGame};
use crate::server;
use crate::tables::{Choice, Shelf};

const USUAL_PORT: u16 = 8025;

#[derive(Args)]
pub struct Options {
    /// The port, on 127.0.0.1; 0 picks a free one [default: 8025, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Do not open a browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    shelf: Shelf,

    #[command(flatten)]
    sizes: Sizes,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        let (bridge, jugs) =
            (AnyGame::Bridge(self.sizes.bridge()?), AnyGame::Jugs(self.sizes.jugs()?));
        let puzzle = |name| -> Result<AnyGame> {
            Ok(AnyGame::Tiles(Box::new(TileGame::new(
                Choice::named(name, self.shelf.clone()),
                true,
            )?)))
        };
        let games = vec![puzzle(cli::DEFAULT_PUZZLE)?, puzzle("eight")?, bridge, jugs];

        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = self.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let listener =
            listener.context("cannot listen on that port (--port 0 picks a free one)")?;
        let url = format!("http://{}/", listener.local_addr().context("cannot listen")?);
        writeln!(out, "{url}")?;
        out.flush()?;
        note("Open that address in a browser. Ctrl-C stops the server.");
        if !self.no_open {
            // A text browser keeps the call waiting. With no browser at all, the address is shown.
            std::thread::spawn(move || webbrowser::open(&url));
        }
        server::run(listener, games).context("the server stopped")?;
        Ok(Answer::Yes)
    }
}
