//! `lookup serve`: the games and solvers in a browser.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Args;
use permtable::Variant;
use permtable::game::{AnyGame, Catalogue, Game, Sizes, TileGame, USUAL_TABS};

use super::Answer;
use crate::cli::note;
use crate::cli::work::watched;
use crate::server;
use crate::tables::{Choice, Folder};

const USUAL_PORT: u16 = 8025;

#[derive(Args)]
pub struct Options {
    /// Add a tab for this puzzle or puzzle file; it may be given several times
    #[arg(short, long)]
    puzzle: Vec<String>,

    #[command(flatten)]
    variant: Variant,

    /// The port, on 127.0.0.1; 0 picks a free one [default: 8025, or a free one if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Do not open a browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten)]
    folder: Folder,

    #[command(flatten)]
    sizes: Sizes,
}

impl Options {
    pub fn run(&self, out: &mut dyn Write) -> Result<Answer> {
        ensure!(
            !self.puzzle.is_empty() || self.variant == Variant::default(),
            "--goal, --metric and --moves change the puzzles of -p; name one"
        );

        let puzzle = |name: &str, variant: &Variant| -> Result<AnyGame> {
            let choice = Choice {
                puzzle: Some(name.to_owned()),
                variant: variant.clone(),
                table: None,
                folder: self.folder.clone(),
            };
            let ready = |game: TileGame| {
                watched(true, |control| game.table(control).map(drop))?;
                Ok(game)
            };
            let game = choice
                .oracle()
                .map(TileGame::new)
                .and_then(ready)
                .map_err(|error| choice.explain(error))?;
            Ok(AnyGame::Tiles(Box::new(game)))
        };
        let usual = |name| match name {
            "bridge" => Ok(AnyGame::Bridge(self.sizes.bridge()?)),
            "jugs" => Ok(AnyGame::Jugs(self.sizes.jugs()?)),
            _ => puzzle(name, &Variant::default()),
        };
        let mut games = USUAL_TABS.into_iter().map(usual).collect::<Result<Vec<_>>>()?;
        for name in &self.puzzle {
            games.push(puzzle(name, &self.variant)?);
        }

        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = self.port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let listener =
            listener.context("cannot listen on that port (--port 0 picks a free one)")?;
        let url = format!("http://{}/", listener.local_addr().context("cannot listen")?);
        writeln!(out, "{url}")?;
        out.flush()?;
        note("Open that address in a browser. Ctrl-C stops the server.");
        if !self.no_open {
            open_in_browser(url);
        }
        server::run(listener, Catalogue::new(games)).context("the server stopped")?;
        Ok(Answer::Yes)
    }
}

/// With no browser to be had, the address has been shown all the same.
fn open_in_browser(url: String) {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let program =
        std::env::var_os("BROWSER").filter(|browser| !browser.is_empty()).unwrap_or(opener.into());
    // A text browser keeps the call waiting.
    let _ = std::thread::Builder::new().spawn(move || {
        Command::new(program)
            .arg(url)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status()
    });
}
