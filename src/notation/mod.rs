//! Boards, moves and puzzle files, from text and to text.

mod assembly;
mod board_forms;
mod board_reader;
mod board_syntax;
mod board_tidying;
mod by_sets;
mod cycles;
mod define;
mod description;
mod gestures;
mod in_hand;
mod lexicon;
mod links;
mod move_names;
mod moves;
mod net_text;
mod own_moves;
mod page_link;
mod played;
mod replay;
mod schemes;
mod sequence;
mod start;
mod sticker_list;
mod stickers;
mod turning;
mod usual_text;
mod wrapping;

pub(crate) use board_tidying::{is_decoration, without_colours};
pub use cycles::Effect;
pub use define::{Definition, Siblings, Variant};
pub(crate) use define::{
    file_and_part, menu, multiple_name, multiples_named, named_goal, parse_tws_position, title,
    usual_puzzle_called, with_goal_written,
};
pub(crate) use gestures::Gesture;
pub(crate) use in_hand::InHand;
pub use move_names::{Illegal, Notation};
pub use page_link::PageLink;
pub use played::Played;
pub use replay::Replay;
pub use start::Start;
pub(crate) use stickers::stickers_on;
