//! A document that is kept for long and read seldom, as compressed JSON text.
//!
//! One manifest is too short to compress well by itself. But those of one kind are much alike, so the first few serve
//! as a dictionary for all the others.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use lz4_flex::block::{compress_prepend_size_with_dict, decompress_size_prepended_with_dict};
use parking_lot::Mutex;

use crate::json::Json;
use crate::k8s::Kind;

/// Each compression reads the whole dictionary, so it is kept short.
const MOST_DICTIONARY_BYTES: usize = 8 << 10;
const MOST_SAMPLE_BYTES: usize = 3 << 10;
/// Each sample makes a new copy of the dictionary, and the earlier copies stay in use.
const MOST_SAMPLES: usize = 8;
/// A document that shrinks to less than this part of its size has little to add to the dictionary.
const GOOD_RATIO: usize = 4;

pub struct Packed {
    dictionary: Arc<Dictionary>,
    bytes: Box<[u8]>,
}

#[derive(Default)]
struct Dictionary {
    text: Vec<u8>,
    samples: usize,
}

impl Packed {
    pub fn new(json: &Json, kind: &'static Kind) -> Self {
        static DICTIONARIES: LazyLock<Mutex<HashMap<&'static Kind, Arc<Dictionary>>>> = LazyLock::new(Mutex::default);
        let text = serde_json::to_vec(json).unwrap_or_default();
        let dictionary = DICTIONARIES.lock().entry(kind).or_default().clone();
        let bytes = compress_prepend_size_with_dict(&text, &dictionary.text);
        if bytes.len() > text.len() / GOOD_RATIO
            && let Some(longer) = dictionary.with_sample(&text)
        {
            DICTIONARIES.lock().insert(kind, Arc::new(longer));
        }
        // A copy, since the allocator may leave a shrunken `Vec` in its larger block.
        Self { dictionary, bytes: bytes.as_slice().into() }
    }

    pub fn unpack(&self) -> Json {
        let text = decompress_size_prepended_with_dict(&self.bytes, &self.dictionary.text).unwrap_or_default();
        Json::parse_own(&text)
    }
}

impl Dictionary {
    /// `None` once it is full.
    fn with_sample(&self, text: &[u8]) -> Option<Self> {
        let length = text.len().min(MOST_SAMPLE_BYTES).min(MOST_DICTIONARY_BYTES - self.text.len());
        (self.samples < MOST_SAMPLES && length > 0)
            .then(|| Self { text: [&self.text, &text[..length]].concat(), samples: self.samples + 1 })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_document_comes_back_whole_while_the_dictionary_grows() {
        let kind = Kind::custom("example.com", "v1", "Varied", "varieds", true);
        let mut random = fastrand::Rng::with_seed(1);
        let deepest = (0..128).fold(Json::Int(1), |inner, _| Json::List([inner].into()));
        let mut documents =
            vec![Json::Null, json!([1.0, -0.5, 1e300, i64::MIN, "\0\u{e9}\"\n", {}, []]).into(), deepest];
        for length in (0..40).map(|step| step * 150) {
            documents.push(json!({"data": String::from_iter((0..length).map(|_| random.alphanumeric()))}).into());
        }
        let packed: Vec<Packed> = documents.iter().map(|json| Packed::new(json, kind)).collect();
        assert_eq!(Vec::from_iter(packed.iter().map(Packed::unpack)), documents);
        assert!(packed.iter().all(|packed| packed.dictionary.text.len() <= MOST_DICTIONARY_BYTES));
    }

    #[test]
    fn a_document_like_an_earlier_one_takes_little() {
        let kind = Kind::custom("example.com", "v1", "Alike", "alikes", true);
        let sizes = ["one", "two"].map(|name| {
            let spec = json!({"replicas": 3, "image": "registry.example.com/shop/checkout:1.42.0", "paused": false});
            let json =
                json!({"apiVersion": "example.com/v1", "kind": "Alike", "metadata": {"name": name}, "spec": spec});
            Packed::new(&json.into(), kind).bytes.len()
        });
        assert!(sizes[1] < sizes[0] / GOOD_RATIO, "{sizes:?}");
    }
}
