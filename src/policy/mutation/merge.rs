//! `patchType: ApplyConfiguration`: merges a partial object into an object, as server-side apply does.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};

use super::Failure;
use crate::json::{At, Json, Map, Path};
use crate::schema::{ListType, Schema, Type, built_in};

#[derive(Clone, Copy)]
pub struct Merge {
    /// The API server refuses to touch a list or map that it would have to replace whole.
    pub replaces_atomic: bool,
    /// Without the kind's schema, it is not known how a list's items are told apart.
    pub knows_kind: bool,
}

impl Merge {
    pub fn object(self, object: &Json, patch: &Json, schema: Option<Schema<'_>>) -> Result<Json, Failure> {
        self.value(object, patch, schema, &Path::default())
    }

    fn value(self, live: &Json, patch: &Json, schema: Option<Schema<'_>>, path: &Path) -> Result<Json, Failure> {
        let is_atomic = schema.is_some_and(|schema| match schema.value_type {
            Type::Array => schema.list_type == ListType::Atomic,
            _ => schema.is_atomic,
        });
        match (patch, live) {
            (Json::Map(_) | Json::List(_), _) if is_atomic && !self.replaces_atomic => Err(Failure::Invalid(format!(
                "invalid ApplyConfiguration: may not mutate atomic arrays, maps or structs: .{path}; use a JSONPatch"
            ))),
            _ if is_atomic => Ok(patch.clone()),
            (Json::Map(patch), Json::Map(live)) => self.members(live, patch, schema, path),
            (Json::Map(patch), _) => self.members(&Map::default(), patch, schema, path),
            (Json::List(patch), _) => {
                let live: &[Json] = if let Json::List(live) = live { live } else { &[] };
                match schema.filter(|schema| schema.value_type == Type::Array) {
                    Some(schema) => self.items(live, patch, schema, path),
                    None if self.knows_kind || live.is_empty() => Ok(Json::List(patch.clone())),
                    None => Err(Failure::UnknownSchema),
                }
            }
            // Null adds nothing to a map or list that is merged. It does clear a scalar.
            (Json::Null, Json::Map(_) | Json::List(_)) => Ok(live.share()),
            _ => Ok(patch.clone()),
        }
    }

    fn members(self, live: &Map, patch: &Map, schema: Option<Schema<'_>>, path: &Path) -> Result<Json, Failure> {
        let mut changed = Vec::with_capacity(patch.members().len());
        for (key, value) in patch.members() {
            let of_member = match key.as_str() {
                "metadata" if path.0.is_empty() => Some(built_in::metadata()),
                _ => schema.and_then(|schema| schema.member(key)),
            };
            let merged = self.value(live.get(key).unwrap_or(&Json::Null), value, of_member, &path.key(key))?;
            changed.push((key.clone(), merged));
        }
        Ok(Json::Map(live.with(changed)))
    }

    /// The items that both lists have come in the patch's order. An item that only the object has keeps its place.
    /// A new item goes before the patch's next shared item, or else at the end.
    fn items(self, live: &[Json], patch: &[Json], schema: Schema<'_>, path: &Path) -> Result<Json, Failure> {
        let keys_of = |items: &[Json]| items.iter().map(|item| key_of(item, schema, path)).collect::<Result<_, _>>();
        let (live_keys, patch_keys): (Vec<String>, Vec<String>) = (keys_of(live)?, keys_of(patch)?);
        let in_patch: HashSet<&String> = patch_keys.iter().collect();
        if in_patch.len() < patch.len() {
            return Err(Failure::Invalid(format!(".{path}: duplicate entries for one key")));
        }
        let mut by_key: HashMap<&String, &Json> = HashMap::default();
        for (key, item) in live_keys.iter().zip(live) {
            // Two items with one key are both replaced.
            by_key.entry(key).and_modify(|first| *first = &Json::Null).or_insert(item);
        }
        let mut shared = patch_keys.iter().filter(|key| by_key.contains_key(key)).peekable();
        let mut remaining = live_keys.iter().zip(live).peekable();
        let mut merged = Vec::with_capacity(live.len() + patch.len());
        for (key, item) in patch_keys.iter().zip(patch) {
            let next_shared = shared.peek().copied();
            while let Some((passed, kept)) = remaining.next_if(|(key, _)| Some(*key) != next_shared) {
                merged.extend((!in_patch.contains(passed)).then(|| kept.share()));
            }
            let old = by_key.get(key).copied().unwrap_or(&Json::Null);
            merged.push(self.value(old, item, schema.items(), &path.index(merged.len()))?);
            if shared.next_if_eq(&key).is_some() {
                remaining.next();
            }
        }
        merged.extend(remaining.filter(|(key, _)| !in_patch.contains(key)).map(|(_, kept)| kept.share()));
        Ok(Json::List(merged.into()))
    }
}

/// What tells an item from the others: its key fields, or in a set its value.
fn key_of(item: &Json, list: Schema<'_>, path: &Path) -> Result<String, Failure> {
    let ListType::Map(fields) = &list.list_type else { return Ok(item.to_string()) };
    let mut key = String::new();
    for field in fields {
        let default = || list.items()?.member(field)?.node().default.as_ref();
        let Some(value) = At::new(item).get(field).value().or_else(default) else {
            return Err(Failure::Invalid(format!(".{path}: an item omits the key field \"{field}\"")));
        };
        _ = write!(key, "{value},");
    }
    Ok(key)
}
