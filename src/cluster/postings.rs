//! The entries of one kind, each filed under several keys.
//!
//! Under each key the order is namespace, then name. So the objects with a label, in all namespaces or in one, come
//! lazily and always in the same order.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;

use super::Entry;
use super::sorted_entries::{Onwards, SortedEntries, place_of};
use crate::json::Text;
use crate::k8s::{Kind, Uid, kind};

#[derive(Clone, Copy, Hash)]
pub enum Key<'a> {
    All,
    Uid(Uid),
    Name(&'a str),
    Label(&'a str, &'a str),
    /// Something that a digest wants to be found by.
    Tag(&'static str, &'a str),
    /// The kind, namespace and name of an object that it refers to.
    RefersTo(&'a Kind, &'a str, &'a str),
    /// The kind and name of an object that is made on its behalf.
    Makes(&'a Kind, &'a str),
    /// A Node label on which its placement depends, with the value unless any may matter.
    NeedsNodeLabel(&'a str, Option<&'a str>),
}

impl Key<'_> {
    /// The seed is random, so nobody can choose two keys that collide.
    pub(super) fn hashed(self) -> u64 {
        static HASHER: LazyLock<foldhash::quality::RandomState> = LazyLock::new(Default::default);
        HASHER.hash_one(self)
    }
}

#[derive(Default)]
pub struct Postings {
    all: SortedEntries,
    count: usize,
    /// By hashed key. Most keys, such as a uid, have only one entry, and a list for each would triple their memory.
    single: HashMap<u64, Arc<Entry>>,
    /// The keys that have had several entries at once.
    several: HashMap<u64, SortedEntries>,
}

impl Postings {
    pub fn len(&self) -> usize {
        self.count
    }

    pub fn insert(&mut self, entry: Arc<Entry>) {
        let replaced = self.all.insert(entry.clone());
        self.count += usize::from(replaced.is_none());
        let mut keys = Vec::new();
        keys_of(&entry, |key| {
            self.file(key, &entry);
            keys.push(key);
        });
        // An update seldom changes a key. Under those that stay, the new entry has just taken the old one's place.
        if let Some(replaced) = replaced {
            keys.sort_unstable();
            keys_of(&replaced, |key| {
                if keys.binary_search(&key).is_err() {
                    self.unfile(key, &replaced);
                }
            });
        }
    }

    pub fn remove(&mut self, namespace: &str, name: &str) {
        if let Some(entry) = self.all.remove((namespace, name)) {
            keys_of(&entry, |key| self.unfile(key, &entry));
            self.count -= 1;
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Entry) -> bool) {
        let unwanted: Vec<Arc<Entry>> = self.all.from(("", "")).filter(|entry| !keep(entry)).cloned().collect();
        unwanted.iter().for_each(|entry| self.remove(&entry.namespace, &entry.name));
    }

    pub fn get(&self, namespace: &str, name: &str) -> Option<&Entry> {
        self.shared(namespace, name).map(|entry| &**entry)
    }

    pub fn shared(&self, namespace: &str, name: &str) -> Option<&Arc<Entry>> {
        self.all.get((namespace, name))
    }

    /// Up to `each_way` entries of this namespace on either side of where the name would sort.
    pub fn around(&self, namespace: &str, name: &str, each_way: usize) -> Vec<&Entry> {
        let is_beside = |entry: &&Arc<Entry>| *entry.namespace == namespace;
        let mut beside: Vec<_> = self.all.before((namespace, name)).take_while(is_beside).take(each_way).collect();
        beside.reverse();
        beside.extend(self.all.from((namespace, name)).take_while(is_beside).take(each_way));
        beside.into_iter().map(|entry| &**entry).collect()
    }

    /// An empty namespace stands for all.
    pub fn under<'a>(&'a self, key: Key<'_>, namespace: &str) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let onwards = match key {
            Key::All => self.all.from((namespace, "")),
            key => self.filed_under(key.hashed(), namespace),
        };
        let namespace = Text::from(namespace);
        onwards.map(|entry| &**entry).take_while(move |entry| namespace.is_empty() || *entry.namespace == namespace)
    }

    fn filed_under(&self, key: u64, namespace: &str) -> Onwards<'_> {
        match self.several.get(&key) {
            Some(entries) => entries.from((namespace, "")),
            None => Onwards::of(self.single.get(&key).map(std::slice::from_ref).unwrap_or_default()),
        }
    }

    /// Replaces an entry of the same name.
    fn file(&mut self, key: u64, entry: &Arc<Entry>) {
        if let Some(entries) = self.several.get_mut(&key) {
            entries.insert(entry.clone());
        } else if let Some(other) = self.single.insert(key, entry.clone())
            && place_of(&other) != place_of(entry)
        {
            self.single.remove(&key);
            let entries = self.several.entry(key).or_default();
            entries.insert(other);
            entries.insert(entry.clone());
        }
    }

    fn unfile(&mut self, key: u64, entry: &Entry) {
        let Some(entries) = self.several.get_mut(&key) else { return drop(self.single.remove(&key)) };
        entries.remove(place_of(entry));
        if entries.is_empty() {
            self.several.remove(&key);
        }
    }
}

/// All but [`Key::All`]. A key may come twice.
pub(super) fn keys_of(entry: &Entry, mut file: impl FnMut(u64)) {
    if !entry.uid.is_empty() {
        file(Key::Uid(entry.uid).hashed());
    }
    if entry.kind.namespaced && !kind::WORKLOADS.contains(&entry.kind) {
        file(Key::Name(&entry.name).hashed());
    }
    for (key, value) in entry.digest.indexed_labels(entry).iter() {
        file(Key::Label(key, value).hashed());
    }
    entry.digest.each_tag(entry, &mut |tag, value| file(Key::Tag(tag, value).hashed()));
    entry.relation_keys().iter().copied().for_each(file);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde_json::json;

    use super::*;
    use crate::cluster::Retained;
    use crate::k8s::Object;

    #[test]
    fn after_any_writes_each_lookup_gives_what_a_scan_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut postings, mut model) = (Postings::default(), BTreeMap::<(String, String), String>::new());
        for step in 0..30_000 {
            let (namespace, name) = (format!("n{}", random.u8(..3)), random.u16(..400).to_string());
            // Common labels fill several runs, and rare ones go between one entry and several.
            let label = random.u16(..if step % 2 == 0 { 2 } else { 300 }).to_string();
            let is_draining = step % 10_000 > 7000;
            if step % 10_000 == 5000 {
                postings.retain(|entry| !entry.name.starts_with('2'));
                model.retain(|(_, name), _| !name.starts_with('2'));
            } else if is_draining || random.u8(..5) == 0 {
                postings.remove(&namespace, &name);
                model.remove(&(namespace.clone(), name.clone()));
            } else {
                let metadata = json!({"name": name, "labels": {"a": label}});
                let object =
                    Object::with_kind(json!({"metadata": metadata}).into(), &kind::SERVICE_ACCOUNT, &namespace);
                postings.insert(Entry::of(&object, &Retained::default()).into());
                model.insert((namespace.clone(), name.clone()), label.clone());
            }
            assert_eq!(postings.len(), model.len());
            let held = postings.get(&namespace, &name).and_then(|entry| entry.labels.get("a"));
            assert_eq!(held, model.get(&(namespace.clone(), name.clone())).map(String::as_str));
            if step % 47 != 0 {
                continue;
            }
            let rows = || model.iter().map(|((namespace, name), label)| (&**namespace, &**name, Some(&**label)));
            fn row_of(entry: &Entry) -> (&str, &str, Option<&str>) {
                (&entry.namespace, &entry.name, entry.labels.get("a"))
            }
            for within in ["", &namespace] {
                let wanted = || rows().filter(|row| within.is_empty() || row.0 == within);
                assert!(postings.under(Key::All, within).map(row_of).eq(wanted()));
                assert!(postings.under(Key::Name(&name), within).map(row_of).eq(wanted().filter(|row| row.1 == name)));
                let labelled = postings.under(Key::Label("a", &label), within).map(row_of);
                assert!(labelled.eq(wanted().filter(|row| row.2 == Some(&label))));
            }
            let beside: Vec<_> = rows().filter(|row| row.0 == namespace).collect();
            let middle = beside.partition_point(|row| *row.1 < *name);
            let around: Vec<_> = postings.around(&namespace, &name, 70).into_iter().map(row_of).collect();
            assert_eq!(around, beside[middle.saturating_sub(70)..beside.len().min(middle + 70)]);
        }
    }
}
