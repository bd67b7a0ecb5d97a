//! One copy of each repeated value. The Pods of a workload have the same labels, owner and shape,
//! and there can be 150,000 of them.

use std::hash::Hash;
use std::sync::{Arc, LazyLock};

use foldhash::HashSet;
use parking_lot::Mutex;

use crate::k8s::{Label, LabelSet, Labels};

pub struct Pool<T: ?Sized>(LazyLock<Mutex<Values<T>>>);

struct Values<T: ?Sized> {
    set: HashSet<Arc<T>>,
    /// The size at which values that nobody holds any more are next dropped.
    sweep_at: usize,
}

impl<T: ?Sized + Hash + Eq> Pool<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(|| Mutex::new(Values { set: HashSet::default(), sweep_at: 0 })))
    }

    fn known(&self, value: &T) -> Option<Arc<T>> {
        self.0.lock().set.get(value).cloned()
    }

    pub fn share(&self, value: impl Into<Arc<T>>) -> Arc<T> {
        let value: Arc<T> = value.into();
        let mut values = self.0.lock();
        if let Some(known) = values.set.get(&value) {
            return known.clone();
        }
        if values.set.len() >= values.sweep_at {
            values.set.retain(|kept| Arc::strong_count(kept) > 1);
            values.sweep_at = values.set.len() * 3 / 2 + 256;
        }
        values.set.insert(value.clone());
        value
    }
}

/// Shares the whole set, or else its common part, or else each label.
pub fn share_labels(labels: Labels) -> Labels {
    static SETS: Pool<LabelSet> = Pool::new();
    static COMMON_PARTS: Pool<[Arc<Label>]> = Pool::new();
    static LABELS: Pool<Label> = Pool::new();
    if let Some(known) = SETS.known(&labels.0) {
        return Labels(known);
    }
    let mut set = Arc::unwrap_or_clone(labels.0);
    set.common = COMMON_PARTS.known(&set.common).unwrap_or_else(|| {
        COMMON_PARTS.share(Arc::from_iter(set.common.iter().map(|label| LABELS.share(label.clone()))))
    });
    Labels(SETS.share(set))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_are_one_and_unused_ones_go() {
        let pool = Pool::<u32>::new();
        let kept = pool.share(7);
        (1000..100_000).for_each(|n| drop(pool.share(n)));
        assert!(Arc::ptr_eq(&kept, &pool.share(7)));
        assert!(pool.0.lock().set.len() < 1000);
    }
}
