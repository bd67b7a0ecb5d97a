//! A compact JSON tree.
//!
//! `serde_json::Value` allocates for every key and spends over 600 bytes on the smallest map.
//! Here short text is inline and a [`Map`] is one sorted slice, which is quicker to build and keeps
//! the largest reviews within the memory limit.

use std::fmt;

use serde::ser::{Serialize, Serializer};

use super::Map;

/// A string that needs no allocation up to 24 bytes.
pub type Text = compact_str::CompactString;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Text),
    List(Box<[Json]>),
    Map(Map),
}

impl Json {
    /// A copy that shares its maps until one side changes them, which makes copying and comparing nearly free.
    ///
    /// A finding's path is found from a value's address, so the copy must not go into the document that it came from,
    /// nor twice into another. Use `clone` for that.
    pub fn share(&self) -> Json {
        match self {
            Json::Map(map) => Json::Map(map.share()),
            Json::List(items) => Json::List(items.iter().map(Json::share).collect()),
            scalar => scalar.clone(),
        }
    }

    /// Moves a member out of a map, leaving null in its place.
    pub fn take(&mut self, key: &str) -> Json {
        match self {
            Json::Map(map) => map.get_mut(key).map(std::mem::take).unwrap_or_default(),
            _ => Json::Null,
        }
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Json::Null => serializer.serialize_unit(),
            Json::Bool(value) => serializer.serialize_bool(*value),
            Json::Int(value) => serializer.serialize_i64(*value),
            Json::Float(value) => serializer.serialize_f64(*value),
            Json::Text(value) => serializer.serialize_str(value),
            Json::List(items) => serializer.collect_seq(items),
            Json::Map(map) => serializer.collect_map(map.members().iter().map(|(key, value)| (key, value))),
        }
    }
}

/// Compact JSON text.
impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl From<&str> for Json {
    fn from(value: &str) -> Self {
        Json::Text(value.into())
    }
}

impl From<bool> for Json {
    fn from(value: bool) -> Self {
        Json::Bool(value)
    }
}

impl From<i64> for Json {
    fn from(value: i64) -> Self {
        Json::Int(value)
    }
}

impl From<serde_json::Value> for Json {
    fn from(value: serde_json::Value) -> Self {
        serde_json::from_value(value).unwrap_or_default()
    }
}

impl From<&Json> for serde_json::Value {
    fn from(value: &Json) -> Self {
        serde_json::to_value(value).unwrap_or_default()
    }
}
