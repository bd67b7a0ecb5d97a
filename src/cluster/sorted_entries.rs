//! Entries in the order of namespace and name, at little more than one pointer each.
//!
//! A B-tree that is filled in order stays half empty, and a large cluster files over a million pointers.

use std::sync::Arc;

use super::Entry;

/// An insert or a removal moves at most this many pointers.
const LONGEST_RUN: usize = 128;

/// No run is empty.
#[derive(Default)]
pub struct SortedEntries {
    runs: Vec<Vec<Arc<Entry>>>,
}

/// A namespace and a name.
pub type Place<'a> = (&'a str, &'a str);

pub fn place_of(entry: &Entry) -> Place<'_> {
    (&entry.namespace, &entry.name)
}

impl SortedEntries {
    /// Replaces an entry of the same name, and gives that.
    pub fn insert(&mut self, entry: Arc<Entry>) -> Option<Arc<Entry>> {
        let (index, position) = self.search(place_of(&entry));
        let Some(run) = self.runs.get_mut(index) else {
            self.runs = vec![vec![entry]];
            return None;
        };
        match position {
            Ok(position) => return Some(std::mem::replace(&mut run[position], entry)),
            Err(position) => {
                if run.len() == run.capacity() {
                    run.reserve_exact(run.len() / 8 + 1);
                }
                run.insert(position, entry);
            }
        }
        if run.len() > LONGEST_RUN {
            // Both halves get an allocation of their own size.
            let (first, second) = run.split_at(LONGEST_RUN / 2);
            let halves = [first.to_vec(), second.to_vec()];
            self.runs.splice(index..=index, halves);
        }
        None
    }

    pub fn remove(&mut self, place: Place<'_>) -> Option<Arc<Entry>> {
        let (index, position) = self.search(place);
        let run = self.runs.get_mut(index)?;
        let removed = run.remove(position.ok()?);
        if run.is_empty() {
            self.runs.remove(index);
        } else if run.len() < run.capacity() / 2 {
            run.shrink_to_fit();
        }
        Some(removed)
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn get(&self, place: Place<'_>) -> Option<&Arc<Entry>> {
        let (index, position) = self.search(place);
        self.runs.get(index)?.get(position.ok()?)
    }

    /// The entries at and after this place.
    pub fn from<'a>(&'a self, place: Place<'_>) -> Onwards<'a> {
        let (index, Ok(position) | Err(position)) = self.search(place);
        let (first, later) =
            self.runs[index..].split_first().map_or((&[][..], &[][..]), |(first, later)| (first, later));
        Onwards { run: first[position..].iter(), later: later.iter() }
    }

    /// The entries before this place, the nearest first.
    pub fn before<'a>(&'a self, place: Place<'_>) -> impl Iterator<Item = &'a Arc<Entry>> + use<'a> {
        let (index, Ok(position) | Err(position)) = self.search(place);
        let within = self.runs.get(index).map_or(&[][..], |run| &run[..position]);
        self.runs[..index].iter().flatten().chain(within).rev()
    }

    /// The run in which the place belongs, and the result of a binary search there.
    fn search(&self, place: Place<'_>) -> (usize, Result<usize, usize>) {
        let later = self.runs.get(1..).unwrap_or_default();
        let index = later.partition_point(|run| place_of(&run[0]) <= place);
        (index, self.runs.get(index).map_or(Err(0), |run| run.binary_search_by(|entry| place_of(entry).cmp(&place))))
    }
}

pub struct Onwards<'a> {
    run: std::slice::Iter<'a, Arc<Entry>>,
    later: std::slice::Iter<'a, Vec<Arc<Entry>>>,
}

impl<'a> Onwards<'a> {
    pub fn of(entries: &'a [Arc<Entry>]) -> Self {
        Self { run: entries.iter(), later: [].iter() }
    }
}

impl<'a> Iterator for Onwards<'a> {
    type Item = &'a Arc<Entry>;

    fn next(&mut self) -> Option<Self::Item> {
        self.run.next().or_else(|| {
            self.run = self.later.next()?.iter();
            self.run.next()
        })
    }
}
