//! Builds a [`Json`] from any serde source, with one exact allocation for each list and map.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Json, Map, Text};

/// Values nested deeper are read as null. serde_json fails at 128 levels, but anyone can store 10,000 in a Pod's
/// `managedFields`. Failing would let that Pod pass unjudged, and would break every listing of Pods.
pub(super) const DEEPEST: usize = 120;

/// Holds the children of the lists and maps that are still being parsed, as two stacks.
struct Builder {
    depth: usize,
    items: Vec<Json>,
    members: Vec<(Text, Json)>,
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut builder = Builder { depth: 0, items: Vec::with_capacity(16), members: Vec::with_capacity(64) };
        deserializer.deserialize_any(&mut builder)
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        if self.depth == DEEPEST {
            return IgnoredAny::deserialize(deserializer).map(|_| Json::Null);
        }
        self.depth += 1;
        let value = deserializer.deserialize_any(&mut *self);
        self.depth -= 1;
        value
    }
}

impl<'de> Visitor<'de> for &mut Builder {
    type Value = Json;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(i64::try_from(value).map_or(Json::Float(value as f64), Json::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(Json::Float(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(Json::Text(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let start = self.items.len();
        while let Some(item) = access.next_element_seed(&mut *self)? {
            self.items.push(item);
        }
        Ok(Json::List(self.items.split_off(start).into_boxed_slice()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let start = self.members.len();
        while let Some(key) = access.next_key::<Text>()? {
            let value = access.next_value_seed(&mut *self)?;
            self.members.push((key, value));
        }
        Ok(Json::Map(Map::from_top_of(&mut self.members, start)))
    }
}
