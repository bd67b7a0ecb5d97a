//! Files laid over the index of the cluster, in a way that can be taken back.

use std::sync::Arc;

use crate::cluster::{Assumed, Entry, Event, Index, ObjectKey};
use crate::json::Text;

pub struct Layers {
    pub index: Index,
    /// What each write replaced, the oldest first.
    replaced: Vec<(ObjectKey, Option<Arc<Entry>>)>,
}

/// A state to go back to. The default is the one before any write.
#[derive(Default)]
pub struct Mark(usize, Assumed);

impl Layers {
    pub fn over(index: Index) -> Self {
        Self { index, replaced: Vec::new() }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.replaced.len(), self.index.assumed.clone())
    }

    pub fn put(&mut self, entry: &Arc<Entry>) {
        let replaced = self.index.shared(entry.kind, &entry.namespace, &entry.name);
        if !replaced.as_ref().is_some_and(|replaced| Arc::ptr_eq(replaced, entry)) {
            self.replaced.push(((entry.kind, Text::clone(&entry.namespace), entry.name.clone()), replaced));
            self.index.insert(entry.clone());
        }
    }

    pub fn take_out(&mut self, key: ObjectKey) {
        if let Some(replaced) = self.index.shared(key.0, &key.1, &key.2) {
            self.replaced.push((key.clone(), Some(replaced)));
            self.index.apply(Event::Delete { kind: key.0, namespace: key.1, name: key.2 });
        }
    }

    /// Takes out an object that is not installed with those that are being judged. Another may take its place there.
    pub fn hide(&mut self, entry: &Entry) {
        self.take_out((entry.kind, Text::clone(&entry.namespace), entry.name.clone()));
        self.index.assumed.open.insert((Some(entry.kind), Text::clone(&entry.namespace)));
    }

    pub fn go_back_to(&mut self, mark: Mark) {
        self.index.assumed = mark.1;
        for ((kind, namespace, name), entry) in self.replaced.drain(mark.0..).rev() {
            match entry {
                Some(entry) => self.index.insert(entry),
                None => self.index.apply(Event::Delete { kind, namespace, name }),
            }
        }
    }

    /// A test for the entries that no layer has written or removed.
    pub fn untouched(&self) -> impl Fn(&Entry) -> bool + Sync {
        let touched: foldhash::HashSet<_> = self
            .replaced
            .iter()
            .map(|((kind, namespace, name), _)| (*kind, namespace.as_str(), name.as_str()))
            .collect();
        move |entry| !touched.contains(&(entry.kind, entry.namespace.as_str(), entry.name.as_str()))
    }
}
