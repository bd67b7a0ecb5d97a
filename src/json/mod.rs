//! The document tree that every rule reads, with cursors, paths and edits over it.

mod at;
mod decode;
mod difference;
mod edit;
mod key_filter;
mod map;
mod parse;
mod path;
mod value;

pub use at::{At, locate_all};
pub use difference::{carry_over, edits_between, path_in_original};
pub use edit::{Edit, PatchOp};
pub use key_filter::{HashedKeys, KeyFilter};
pub use map::{Map, Member, key_order};
pub use path::{Path, Step};
pub use value::{Json, Text};
