//! What must hold of each reader for any bytes at all. `readers.rs` and `fuzz/` both call these.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::sync::LazyLock;
use std::time::Duration;

use permtable::game::{Catalogue, Route};
use permtable::input::{Chunk, Reader, Record, Settings, SharedReader, Source, Submissions};
use permtable::{
    Board, Control, Definition, Error, Notation, Oracle, Outcome, PageLink, Puzzle, Shelf,
    Solutions, Table, Work,
};
use serde_json::json;

static PUZZLES: LazyLock<[Puzzle; 7]> = LazyLock::new(|| {
    ["shift-2x5", "slide-3x3", "pancake-12", "slide-2x2", "burnt-4", "cube-2x2x2", "cube-3x3x3"]
        .map(|name| Puzzle::named(name).unwrap())
});

/// The distance of every board that can reach the goal, by the plainest means.
pub fn distances(puzzle: &Puzzle) -> HashMap<Board, usize> {
    let mut comes_from: HashMap<Board, Vec<Board>> = HashMap::from([(puzzle.goal(), vec![])]);
    let mut waiting = vec![puzzle.goal()];
    while let Some(board) = waiting.pop() {
        for (_, next) in puzzle.successors(&board) {
            waiting.extend((!comes_from.contains_key(&next)).then(|| next.clone()));
            comes_from.entry(next).or_default().push(board.clone());
        }
    }
    let (mut distances, mut level) = (HashMap::new(), vec![puzzle.goal()]);
    for distance in 0.. {
        level.retain(|board| {
            !distances.contains_key(board) && distances.insert(board.clone(), distance).is_none()
        });
        level = level.iter().flat_map(|board| &comes_from[board]).cloned().collect();
        if level.is_empty() {
            break;
        }
    }
    distances
}

/// The table's solutions, singly and in a batch, are real and as short as a plain search's.
pub fn assert_optimal(table: &Table) {
    let puzzle = table.puzzle();
    let (boards, lengths): (Vec<Board>, Vec<usize>) = distances(puzzle).into_iter().unzip();
    let mut solutions = Solutions::default();
    table.solve_many(&boards, &mut solutions).unwrap();
    for ((board, length), moves) in boards.iter().zip(lengths).zip(solutions.iter()) {
        let moves = moves.unwrap();
        assert_eq!(table.solve(board).unwrap().unwrap(), moves);
        assert_eq!(moves.len(), length, "{}", puzzle.name());
        let end = moves.iter().try_fold(board.clone(), |board, &step| puzzle.apply(&board, step));
        assert_eq!(end, Some(puzzle.goal()));
    }
}

/// Gives a table the checksums that its bytes call for.
pub fn reseal(table: &mut [u8]) {
    let Some(&[a, b, c, d, _, _, _, bits]) = table.get(12..20) else { return };
    let length = u32::from_le_bytes([a, b, c, d]) as usize;
    let Some((header, body)) = table.split_at_mut_checked(length) else { return };
    if let Some((covered, checksum)) = header.split_last_chunk_mut() {
        *checksum = crc32fast::hash(covered).to_le_bytes();
    }
    let page_bytes = 1024 * usize::from(bits.max(1));
    let pages = body.len().div_ceil(page_bytes + 4);
    let (entries, checksums) = body.split_at_mut(body.len().saturating_sub(4 * pages));
    for (page, checksum) in entries.chunks(page_bytes).zip(checksums.as_chunks_mut().0) {
        *checksum = crc32fast::hash(page).to_le_bytes();
    }
}

/// What is read as a board holds the puzzle's tiles, and prints as text that reads the same.
pub fn board_reader(bytes: &[u8]) {
    fn sorted<'a>(puzzle: &'a Puzzle, board: &'a Board) -> Vec<&'a str> {
        let mut tiles: Vec<&str> = puzzle.tiles(board).collect();
        tiles.sort();
        tiles
    }
    for puzzle in &*PUZZLES {
        match puzzle.parse_board(&String::from_utf8_lossy(bytes)) {
            Ok(board) => {
                assert_eq!(sorted(puzzle, &board), sorted(puzzle, &puzzle.goal()));
                assert_eq!(puzzle.parse_board(&puzzle.format_board(&board)), Ok(board));
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
}

struct Pieces(io::Cursor<Vec<u8>>, usize);

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(self.1 as u64).read(buffer)
    }
}

/// The records of a file that arrives `piece` bytes at a time.
pub fn records(
    settings: Settings,
    bytes: &[u8],
    piece: usize,
) -> Vec<(u64, Result<Board, String>)> {
    let source = Source::stored("file", Pieces(io::Cursor::new(bytes.to_vec()), piece));
    let mut reader = Reader::new(source, settings);
    let (mut all, mut chunk) = (Vec::new(), Vec::new());
    loop {
        let read = reader.next_chunk(&mut chunk, 100);
        all.extend(summary(&chunk, read));
        if chunk.is_empty() {
            return all;
        }
    }
}

/// The same, by the reader that threads share, a few lines at a time.
fn shared_records(settings: Settings, bytes: &[u8]) -> Vec<(u64, Result<Board, String>)> {
    let source = Source::stored("file", io::Cursor::new(bytes.to_vec()));
    let reader = SharedReader::new(Reader::new(source, settings));
    let (mut all, mut chunk) = (Vec::new(), Chunk::default());
    while reader.next_chunk(&mut chunk, 3, |_, records, read| {
        all.extend(summary(records, read));
        !records.is_empty()
    }) {}
    all
}

fn summary(records: &[Record], read: Result<(), Error>) -> Vec<(u64, Result<Board, String>)> {
    let board = |record: &Record| record.board().cloned().map_err(|own| own.cause.to_string());
    let boards = records.iter().map(|record| (record.line(), board(record)));
    boards.chain(read.err().map(|error| (u64::MAX, Err(error.to_string())))).collect()
}

/// Records come in order, and do not depend on how the text was cut into pieces.
pub fn batch_reader(bytes: &[u8]) {
    let puzzle = &PUZZLES[bytes.len() % PUZZLES.len()];
    for scrambles in [None, Some(Notation::Name)] {
        let mut settings = Settings::new(puzzle);
        settings.scrambles = scrambles;
        let whole = records(settings, bytes, usize::MAX);
        // A count of the boards is found wrong only at the end.
        assert!(
            whole[..whole.len().saturating_sub(1)].is_sorted_by_key(|&(line, _)| line),
            "{whole:?}"
        );
        assert_eq!(whole, records(settings, bytes, 7), "{:?}", String::from_utf8_lossy(bytes));
        assert_eq!(whole, shared_records(settings, bytes), "{:?}", String::from_utf8_lossy(bytes));
    }

    // As a form, it has an answer to each exercise from every student, or is refused.
    let key = [puzzle.goal(), puzzle.goal()];
    let (mut settings, mut answers) = (Settings::new(puzzle), Vec::new());
    settings.key = Some(&key);
    let mut form = Reader::new(Source::stored("form", io::Cursor::new(bytes.to_vec())), settings);
    if form.next_chunk(&mut answers, usize::MAX).is_ok() {
        assert!(
            answers.len().is_multiple_of(2)
                && answers.iter().all(|record| record.answer(None).is_ok())
        );
    }
}

/// A submission is refused, or a row's answers each name their place, and twice the file has each twice.
pub fn submission_reader(bytes: &[u8]) {
    let source = |bytes: &[u8]| Source::stored("file", io::Cursor::new(bytes.to_vec()));
    let (mut boards, mut submissions) = (Vec::new(), Submissions::default());
    let sheet = source(b"id,board\n0,1230\n1,1203\n7,0123\n");
    Reader::new(sheet, Settings::new(&PUZZLES[3])).next_chunk(&mut boards, 3).unwrap();
    if submissions.read(source(bytes)).is_err() {
        return;
    }
    let answers = |submissions: &Submissions, record: &Record| {
        let own = submissions.of(record).unwrap().iter();
        Vec::from_iter(own.map(|answer| [answer.place.clone(), answer.moves.clone()]))
    };
    let once = Vec::from_iter(boards.iter().map(|record| answers(&submissions, record)));
    submissions.read(source(bytes)).unwrap();
    for (record, once) in boards.iter().zip(once) {
        assert!(once.iter().all(|[place, _]| place.starts_with("line ")));
        let agree = once.iter().all(|[_, moves]| *moves == once[0][1]);
        assert_eq!(submissions.only_one_of(record).is_ok(), agree && !once.is_empty());
        assert_eq!(answers(&submissions, record), [&once[..], &once].concat());
    }
}

/// The bytes say where a search on files stops, and what then happens to those files. Its counts stay true.
pub fn work_reader(bytes: &[u8]) {
    static TRUTH: LazyLock<(Puzzle, Vec<u64>)> = LazyLock::new(|| {
        let puzzle = Puzzle::named("pancake-8").unwrap();
        let mut depths = vec![0; 10];
        distances(&puzzle).into_values().for_each(|distance| depths[distance] += 1);
        (puzzle, depths)
    });
    let Some((&stop, edits)) = bytes.split_first() else { return };
    let ((puzzle, depths), folder) = (&*TRUTH, tempfile::tempdir().unwrap());
    let count = |control| {
        let go_on = |_, _| std::ops::ControlFlow::Continue(());
        Work::new(folder.path()).growth(puzzle, 0, control, go_on).unwrap().depths
    };
    count(Control::default().max_depth(usize::from(1 + stop % 7)));
    let mut paths =
        Vec::from_iter(folder.path().read_dir().unwrap().map(|own| own.unwrap().path()));
    paths.sort();
    for &[file, edit, low, high, value] in edits.as_chunks().0.iter().take(20) {
        let [path, other] = [file, value].map(|number| &paths[usize::from(number) % paths.len()]);
        let mut contents = fs::read(path).unwrap_or_default();
        let at = usize::from(u16::from_le_bytes([low, high])) % (contents.len() + 1);
        match edit % 5 {
            0 => contents.truncate(at),
            1 => contents.insert(at, value),
            2 => contents = fs::read(other).unwrap_or_default(),
            3 => contents.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= value),
            _ => {
                let _ = fs::remove_file(path);
                continue;
            }
        }
        fs::write(path, contents).unwrap();
    }
    assert_eq!(count(Control::default()), *depths);
}

/// Any text is moves or an error, and the moves that it is said to be lead where it does.
pub fn move_reader(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for puzzle in &*PUZZLES {
        let notation = if puzzle.slides() && bytes.len().is_multiple_of(2) {
            Notation::Blank
        } else {
            Notation::Name
        };
        for played in
            [puzzle.play(&puzzle.goal(), &text, notation), puzzle.scramble(&text, notation)]
        {
            match played {
                Ok(played)
                    if played.left_out.is_some()
                        || played.has_rotation
                        || played.moves.len() > 10_000 => {}
                Ok(played) => assert_eq!(
                    puzzle.boards_along(&puzzle.goal(), &played.moves).unwrap().last(),
                    Some(&played.end)
                ),
                Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
            }
        }
    }
}

/// A game that the page has opened comes back the same from its own start, and so does a link.
pub fn request_reader(bytes: &[u8]) {
    if let Some(link) = PageLink::find(&String::from_utf8_lossy(bytes)) {
        let found = PageLink::find(&link.exercise("page.html", 1));
        assert_eq!(found, Some(PageLink { moves: String::new(), ..link }));
    }
    // Only the reading is of interest, so any search ends at once.
    let control = Control::default().cancel_when(&|| true);
    let games = Catalogue::new(Vec::new());
    let play = |body: &[u8]| Route::Play.answer(body, &games, control, &|_| ());
    if let Ok(position) = play(bytes)
        && let Ok(request) = serde_json::from_slice::<serde_json::Value>(bytes)
        && request.is_object()
    {
        let again = json!({
            "problem": request["problem"], "from": position["from"], "moves": position["moves"],
        });
        assert_eq!(play(again.to_string().as_bytes()).unwrap()["state"], position["state"]);
    }
}

fn is_tiny(puzzle: &Puzzle) -> bool {
    let arrangements = (1..).zip(puzzle.orientations()).map(|(cell, &ways)| cell * u64::from(ways));
    arrangements.fold(1, u64::saturating_mul) <= 4000
}

/// A random board is solved or given up on, whatever the puzzle.
fn assert_quick_search_is_sound(puzzle: &Puzzle) {
    let board = puzzle.random_boards(1).next().unwrap();
    let control = Control::default().quick_for(Duration::ZERO).max_time(Duration::from_millis(300));
    let outcome = Oracle::new(puzzle, Shelf::default()).solve(&board, control).unwrap();
    assert_ne!(outcome.status(), "unsolvable");
    if let Some(moves) = outcome.solved() {
        assert!(puzzle.is_solved(puzzle.boards_along(&board, &moves).unwrap().last().unwrap()));
    }
}

/// A puzzle file is refused at a line that it has, or gives a puzzle that is solved rightly.
pub fn puzzle_file_reader(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for name in ["a.toml", "a.tws", "a.def", "a.json", "a.gap", "a.csv"] {
        match Definition::from_bytes(name, text.as_bytes().to_vec()).and_then(Definition::build) {
            Ok(puzzle) if is_tiny(&puzzle) => {
                let table = Table::build(&puzzle).unwrap();
                table.verify(Default::default()).unwrap();
                assert_optimal(&table);
                let board = puzzle.random_boards(1).next().unwrap();
                assert!(
                    !puzzle.lists_stickers()
                        || puzzle.parse_board(&puzzle.format_board(&board)) == Ok(board)
                );
            }
            Ok(puzzle) => {
                assert_eq!(puzzle.obstacle(&puzzle.goal()), None);
                assert_quick_search_is_sound(&puzzle);
            }
            Err(Error::Definition { line, .. }) => {
                assert!(line.is_none_or(|line| line <= text.split(['\n', '\r']).count()));
            }
            Err(other) => panic!("{other}"),
        }
    }
}

/// The same for pattern tables. Says whether the file opened, and whether it was proved.
pub fn pattern_reader(bytes: Vec<u8>) -> (bool, bool) {
    let Ok(oracle) = Oracle::from_bytes(bytes) else { return (false, false) };
    let (puzzle, control) = (oracle.puzzle(), Control::default());
    let is_proved = oracle.verify(control).is_ok();
    let is_long = || oracle.nodes() > 200_000;
    for board in puzzle.random_boards(1).take(3) {
        match oracle.solve(&board, control.cancel_when(&is_long)) {
            Ok(Outcome::Solved(moves)) => {
                assert_eq!(
                    puzzle.boards_along(&board, &moves).unwrap().last(),
                    Some(&puzzle.goal())
                );
                assert!(
                    !is_proved
                        || !is_tiny(puzzle)
                        || Some(moves.len()) == puzzle.search_distance(&board, control).unwrap()
                );
            }
            other => assert!(!is_proved || other.is_ok_and(|outcome| outcome.at_least().is_some())),
        }
    }
    (true, is_proved)
}

/// Whatever a table claims under right checksums, using it ends, and the proof passes no lie.
pub fn table_reader(bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    reseal(&mut bytes);
    let Ok(table) = Table::from_bytes(bytes.clone()) else {
        pattern_reader(bytes);
        return;
    };
    let puzzle = table.puzzle();
    let boards: Vec<Board> = distances(puzzle).into_keys().take(200).collect();
    let _ = table.solve_many(&boards, &mut Solutions::default());
    for board in &boards {
        if let Ok(Some(moves)) = table.solve(board) {
            let end =
                moves.iter().try_fold(board.clone(), |board, &step| puzzle.apply(&board, step));
            assert_eq!(end, Some(puzzle.goal()));
        }
    }
    for depth in [None, Some(table.diameter())] {
        let _ = table.scrambles(depth, 1, Default::default()).map(|mut boards| boards.next());
    }
    let _ = table.for_each_at_depth(table.diameter(), Default::default(), |_| {
        std::ops::ControlFlow::Continue(())
    });
    if table.verify(Default::default()).is_ok() {
        assert_optimal(&table);
    }
}
