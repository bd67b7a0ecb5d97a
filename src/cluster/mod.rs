//! What is known of the cluster: digests of its objects, and whether each kind is complete.

mod assumed;
mod dependents;
pub mod digest;
mod entry;
mod index;
mod makers;
mod manifest;
mod memo;
mod overlay;
mod packed;
mod postings;
mod read;
mod relations;
mod shared;
mod sorted_entries;
mod table;
mod unknown;
mod view;

pub use assumed::{Assumed, ObjectKey};
pub use dependents::ObjectChange;
pub use entry::{Entry, Retained, Stored};
pub use index::{Event, Index};
pub use overlay::Patch;
pub use packed::Packed;
pub use read::{Confirmed, CustomKind, Read, ReadLog, SAMPLE_SIZE, SAMPLED, Verb};
pub use table::{Search, Table};
pub use unknown::{Known, Unknown, WhyUnknown};
pub use view::{Access, Snapshot, View};
