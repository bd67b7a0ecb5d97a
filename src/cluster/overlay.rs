//! Changes that are laid over the index without touching it, so that rules can judge the cluster as it would be.

use std::sync::Arc;

use super::Entry;
use super::postings::{Key, keys_of};
use crate::json::Text;
use crate::k8s::Kind;

/// One object that is written or removed. Lookups scan the patches, so keep to a few hundred.
#[derive(Clone)]
pub struct Patch {
    pub kind: &'static Kind,
    pub namespace: Text,
    pub name: Text,
    /// `None` if the object is gone.
    written: Option<Arc<Written>>,
}

struct Written {
    entry: Arc<Entry>,
    /// The hashed keys under which the index would file it.
    keys: Box<[u64]>,
}

impl Patch {
    pub fn write(entry: impl Into<Arc<Entry>>) -> Self {
        let entry: Arc<Entry> = entry.into();
        let mut keys = vec![Key::All.hashed()];
        keys_of(&entry, |key| keys.push(key));
        let (kind, namespace, name) = (entry.kind, Text::clone(&entry.namespace), entry.name.clone());
        Self { kind, namespace, name, written: Some(Arc::new(Written { entry, keys: keys.into() })) }
    }

    pub fn remove(kind: &'static Kind, namespace: &str, name: &str) -> Self {
        Self { kind, namespace: namespace.into(), name: name.into(), written: None }
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.written.as_ref().map(|written| &*written.entry)
    }

    pub fn is_for(&self, kind: &Kind, namespace: &str, name: &str) -> bool {
        self.name == name && self.namespace == namespace && self.kind == kind
    }
}

/// Lists of patches. Where several are for one object, the first counts.
#[derive(Clone, Copy)]
pub(super) struct Overlay<'a>(pub [&'a [Patch]; 3]);

impl<'a> Overlay<'a> {
    fn patches(self) -> impl Iterator<Item = &'a Patch> {
        self.0.into_iter().flatten()
    }

    pub fn patch_for(self, kind: &Kind, namespace: &str, name: &str) -> Option<&'a Patch> {
        self.patches().find(|patch| patch.is_for(kind, namespace, name))
    }

    pub fn touches(self, kind: &Kind) -> bool {
        self.patches().any(|patch| patch.kind == kind)
    }

    /// The entries under a key once the patches are applied to `stored`, in the order of namespace and name.
    pub fn apply(
        self,
        kind: &'static Kind,
        key: Key<'_>,
        namespace: &str,
        stored: impl Iterator<Item = &'a Entry> + 'a,
    ) -> Box<dyn Iterator<Item = &'a Entry> + 'a> {
        let in_scope = |patch: &&Patch| patch.kind == kind && (namespace.is_empty() || patch.namespace == namespace);
        let mut patches: Vec<&'a Patch> = self.patches().filter(in_scope).collect();
        patches.sort_by_key(|patch| (&patch.namespace, &patch.name));
        patches.dedup_by_key(|patch| (&patch.namespace, &patch.name));

        let key = key.hashed();
        let written = patches.iter().filter_map(|patch| patch.written.as_deref());
        let added: Vec<&'a Entry> =
            written.filter(|written| written.keys.contains(&key)).map(|written| &*written.entry).collect();
        let place = |entry: &'a Entry| (&*entry.namespace, &entry.name);
        let is_patched = move |entry: &'a Entry| {
            patches.binary_search_by_key(&place(entry), |patch| (&patch.namespace, &patch.name)).is_ok()
        };
        let mut kept = stored.filter(move |entry| !is_patched(entry)).peekable();
        let mut added = added.into_iter().peekable();
        Box::new(std::iter::from_fn(move || match (kept.peek(), added.peek()) {
            (Some(stored), Some(new)) if place(new) < place(stored) => added.next(),
            (Some(_), _) => kept.next(),
            (None, _) => added.next(),
        }))
    }
}
