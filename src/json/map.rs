//! The members of a JSON object.

use std::cmp::Ordering;
use std::{fmt, mem};

use triomphe::{Arc, HeaderSlice};

use super::key_filter::key_hash;
use super::{Json, Text};

pub type Member = (Text, Json);

/// Members sorted by key, so that rules see the same order in a file and in the API server's copy of it.
#[derive(Default)]
pub struct Map(Option<Arc<HeaderSlice<KeyBits, [Member]>>>);

/// One bit for each key's hash. Most keys that rules ask for are absent, and this says so without a search.
#[derive(Clone, Copy)]
struct KeyBits(u64);

/// Up to this size a scan beats a binary search, and an insertion sort beats a general one.
const FEW_MEMBERS: usize = 24;

impl KeyBits {
    #[inline(always)]
    fn of(key: &str) -> u64 {
        1 << (key_hash(key) % 64)
    }
}

impl Map {
    pub const EMPTY: Self = Self(None);

    /// Of two equal keys the last wins, as in kubectl and the API server.
    pub fn new(mut members: Vec<Member>) -> Self {
        if members.len() > FEW_MEMBERS || !sort_if_distinct(&mut members) {
            members.reverse();
            members.sort_by(|a, b| key_order(&a.0, &b.0));
            members.dedup_by(|a, b| a.0 == b.0);
        }
        Self::of_sorted(members)
    }

    /// For a parser that keeps the members of all open maps on one stack. It takes those from `first` on.
    #[inline]
    pub fn from_top_of(stack: &mut Vec<Member>, first: usize) -> Self {
        /// A map with more would otherwise be in memory three times over.
        const MANY_MEMBERS: usize = 1 << 16;
        let members = stack.split_off(first);
        if members.len() > MANY_MEMBERS {
            stack.shrink_to_fit();
        }
        Self::new(members)
    }

    /// The keys must be sorted and distinct.
    #[inline]
    fn of_sorted(members: Vec<Member>) -> Self {
        let bits = members.iter().fold(0, |bits, (key, _)| bits | KeyBits::of(key));
        Self((!members.is_empty()).then(|| Arc::from_header_and_vec(KeyBits(bits), members)))
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&Json> {
        let held = self.0.as_deref().filter(|held| held.header.0 & KeyBits::of(key) != 0)?;
        find(&held.slice, key)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json> {
        let position = self.position(key).ok()?;
        Some(&mut self.members_mut()[position].1)
    }

    #[inline]
    pub fn members(&self) -> &[Member] {
        self.0.as_ref().map_or(&[], |held| &held.slice)
    }

    /// Each member, with the value that `other` has under its key. Both are sorted, so it takes one pass.
    pub fn beside<'a>(&'a self, other: &'a Map) -> impl Iterator<Item = (&'a str, &'a Json, Option<&'a Json>)> {
        let mut rest = other.members();
        self.members().iter().map(move |(key, value)| {
            while let [(other_key, other_value), later @ ..] = rest {
                if other_key.len() == key.len() && same_bytes(other_key.as_bytes(), key.as_bytes()) {
                    rest = later;
                    return (key.as_str(), value, Some(other_value));
                }
                if key_order(other_key, key).is_gt() {
                    break;
                }
                rest = later;
            }
            (key.as_str(), value, None)
        })
    }

    pub fn insert(&mut self, key: &str, value: Json) {
        match self.position(key) {
            Ok(position) => self.members_mut()[position].1 = value,
            Err(position) => self.rebuild(|members| members.insert(position, (key.into(), value))),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Json> {
        let position = self.position(key).ok()?;
        Some(self.rebuild(|members| members.remove(position).1))
    }

    /// A [shared](Json::share) copy in which these members are set.
    pub fn with(&self, members: Vec<Member>) -> Self {
        let (mut map, mut added) = (self.share(), Vec::new());
        for (key, value) in members {
            match map.get_mut(&key) {
                Some(slot) => *slot = value,
                None => added.push((key, value)),
            }
        }
        if added.is_empty() {
            return map;
        }
        Self::new(map.members_mut().iter_mut().map(mem::take).chain(added).collect())
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.rebuild(|members| members.retain(|(key, _)| keep(key)));
    }

    /// See [`Json::share`].
    pub(super) fn share(&self) -> Self {
        Self(self.0.clone())
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.members().binary_search_by(|(name, _)| key_order(name, key))
    }

    /// A shared map gets members of its own first.
    fn members_mut(&mut self) -> &mut [Member] {
        if self.0.as_ref().is_some_and(|held| !held.is_unique()) {
            *self = self.copied_with(Json::share);
        }
        self.0.as_mut().and_then(Arc::get_mut).map_or(&mut [], |held| &mut held.slice)
    }

    fn rebuild<T>(&mut self, change: impl FnOnce(&mut Vec<Member>) -> T) -> T {
        let mut members = Vec::with_capacity(self.members().len() + 1);
        members.extend(self.members_mut().iter_mut().map(mem::take));
        let result = change(&mut members);
        *self = Self::of_sorted(members);
        result
    }

    fn copied_with(&self, copy: impl Fn(&Json) -> Json) -> Self {
        let members = self.members().iter().map(|(key, value)| (key.clone(), copy(value)));
        Self(self.0.as_ref().map(|held| Arc::from_header_and_iter(held.header, members)))
    }
}

/// The order of `str`. Most keys differ in their first byte, which spares the call to `memcmp`.
#[inline]
pub fn key_order(a: &str, b: &str) -> Ordering {
    a.as_bytes().first().cmp(&b.as_bytes().first()).then_with(|| a.cmp(b))
}

/// Sorts at most [`FEW_MEMBERS`]. If two keys are equal it changes nothing, and gives false.
#[inline]
fn sort_if_distinct(members: &mut [Member]) -> bool {
    if members.len() < 2 {
        return true;
    }
    // Members are large, so only numbers are sorted: each is a key's first bytes, followed by its position.
    let mut order = [0_u32; FEW_MEMBERS];
    let position_of = |entry: u32| (entry & 0xff) as usize;
    for (position, (key, _)) in members.iter().enumerate().take(FEW_MEMBERS) {
        let start = match *key.as_bytes() {
            [a, b, c, ..] => [a, b, c, 0],
            [a, b] => [a, b, 0, 0],
            [a] => [a, 0, 0, 0],
            [] => [0; 4],
        };
        let (start, mut slot) = (u32::from_be_bytes(start), position);
        while slot > 0 && order[slot - 1] >= start {
            let earlier = order[slot - 1];
            if earlier >> 8 == start >> 8 {
                match members[position_of(earlier)].0.cmp(key) {
                    Ordering::Less => break,
                    Ordering::Equal => return false,
                    Ordering::Greater => {}
                }
            }
            order[slot] = earlier;
            slot -= 1;
        }
        order[slot] = start | position as u32;
    }
    for slot in 0..members.len().min(FEW_MEMBERS) - 1 {
        // An earlier swap may have moved the wanted member. Follow `order` to where it is now.
        let mut from = position_of(order[slot]);
        while from < slot {
            from = position_of(order[from]);
        }
        if from != slot {
            members.swap(slot, from);
        }
    }
    true
}

/// It is called from thousands of places, so one copy keeps the binary small.
#[inline(never)]
fn find<'a>(members: &'a [Member], key: &str) -> Option<&'a Json> {
    if members.len() > FEW_MEMBERS {
        return members.binary_search_by(|(name, _)| key_order(name, key)).ok().map(|position| &members[position].1);
    }
    members
        .iter()
        .find(|(name, _)| name.len() == key.len() && same_bytes(name.as_bytes(), key.as_bytes()))
        .map(|(_, value)| value)
}

/// Compares texts of one length. Keys are short, and two overlapping words cost less than a call to `memcmp`.
#[inline]
fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk::<N>() && a.last_chunk::<N>() == b.last_chunk::<N>()
    }
    match a.len() {
        4..8 => same_ends::<4>(a, b),
        8..16 => same_ends::<8>(a, b),
        16..=32 => same_ends::<16>(a, b),
        _ => a == b,
    }
}

/// A copy that shares nothing, and so may be put anywhere.
impl Clone for Map {
    fn clone(&self) -> Self {
        self.copied_with(Json::clone)
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.members(), other.members()) || self.members() == other.members()
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.members().iter().map(|(key, value)| (key, value))).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn it_holds_what_an_ordered_map_holds_and_the_last_of_two_equal_keys_wins() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in (0..3 * FEW_MEMBERS).cycle().take(2000) {
            let key = |random: &mut fastrand::Rng| -> Text {
                let (length, changed) = (random.usize(..40), random.usize(..40));
                (0..length)
                    .map(|at| if at == changed { random.choice(['\0', 'b', 'é']).unwrap() } else { 'a' })
                    .collect()
            };
            let members: Vec<Member> = (0..size).map(|n| (key(&mut random), Json::Int(n as i64))).collect();
            let (mut map, mut expected) = (Map::new(members.clone()), BTreeMap::from_iter(members));
            let (added, removed) = (key(&mut random), key(&mut random));
            map.insert(&added, Json::Null);
            expected.insert(added, Json::Null);
            assert_eq!(map.remove(&removed), expected.remove(&removed));
            let other = Map::new((0..size).map(|n| (key(&mut random), Json::Int(n as i64))).collect());
            assert!(map.beside(&other).all(|(key, _, beside)| beside == other.get(key)));
            assert_eq!(map.members(), Vec::from_iter(expected.clone()));
            for key in expected.keys().cloned().chain((0..20).map(|_| key(&mut random))) {
                assert_eq!(map.get(&key), expected.get(&key), "{key:?}");
            }
        }
    }

    #[test]
    fn changing_a_shared_copy_leaves_the_original() {
        let text = r#"{"a":{"b":[{"c":1}],"d":2},"e":{"f":3}}"#;
        let original = Json::parse(text.as_bytes()).unwrap();
        let mut copy = original.share();
        let path = crate::json::Path::default().key("a").key("b").index(0).key("c");
        crate::json::Edit::Set(path, Json::Int(5)).apply(&mut copy);
        copy.take("e");
        assert_eq!(copy.to_string(), r#"{"a":{"b":[{"c":5}],"d":2},"e":null}"#);
        assert_eq!(original.to_string(), text);
    }
}
