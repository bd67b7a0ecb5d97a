//! Which keys a document may hold, found in one walk.

use super::Json;

const BITS: usize = 4096;

/// A Bloom filter: it may say yes to a key that is absent, and never says no to one that is there.
pub struct KeyFilter([u64; BITS / 64]);

/// Keys that many filters are asked about.
pub struct HashedKeys(Box<[usize]>);

impl HashedKeys {
    pub fn of(keys: &[&str]) -> Self {
        Self(keys.iter().map(|key| key_hash(key)).collect())
    }
}

impl KeyFilter {
    /// Builds the filter from the keys at every depth of `values`.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Json>) -> Self {
        let mut filter = Self([0; BITS / 64]);
        values.into_iter().for_each(|value| filter.add(value));
        filter
    }

    pub fn may_hold_any(&self, keys: &HashedKeys) -> bool {
        keys.0.iter().map(|hash| position(*hash)).any(|(word, bit)| self.0[word] & bit != 0)
    }

    fn add(&mut self, value: &Json) {
        match value {
            Json::List(items) => items.iter().for_each(|item| self.add(item)),
            Json::Map(map) => {
                for (key, child) in map.members() {
                    let (word, bit) = position(key_hash(key));
                    self.0[word] |= bit;
                    if matches!(child, Json::List(_) | Json::Map(_)) {
                        self.add(child);
                    }
                }
            }
            _ => {}
        }
    }
}

/// The key's word and bit in the filter.
fn position(hash: usize) -> (usize, u64) {
    let hash = hash % BITS;
    (hash / 64, 1 << (hash % 64))
}

/// A key's length and three of its bytes tell Kubernetes' field names apart well enough. For a literal key the
/// compiler works it out.
#[inline(always)]
pub(super) fn key_hash(key: &str) -> usize {
    let bytes = key.as_bytes();
    let (Some(first), Some(middle), Some(last)) = (bytes.first(), bytes.get(bytes.len() / 2), bytes.last()) else {
        return 0;
    };
    bytes
        .len()
        .wrapping_mul(131)
        .wrapping_add(usize::from(*first) * 929 + usize::from(*middle) * 37 + usize::from(*last))
}
