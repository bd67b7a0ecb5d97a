//! Checks what a mutation made. The API server fails a request whose webhook patches it into something that it
//! cannot decode, whatever the policy's `failurePolicy`, so such a patch must never be sent.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Failure;
use crate::json::{At, Json, Map, Path};
use crate::k8s::Quantity;
use crate::schema::{Schema, Type, built_in};
use crate::wording::did_you_mean;

const IDENTITY: [&[&str]; 5] =
    [&["apiVersion"], &["kind"], &["metadata", "name"], &["metadata", "namespace"], &["metadata", "uid"]];

/// Only what differs from `before` is looked at, so a field of a later release than the schema's does no harm.
pub fn check(before: &Json, after: &Json, schema: Option<Schema<'_>>) -> Result<(), Failure> {
    let field_of = |document, field| At::new(document).dig(field).value();
    if let Some(field) = IDENTITY.into_iter().find(|field| field_of(before, field) != field_of(after, field)) {
        return Err(Failure::Invalid(format!("a mutation may not change {}", field.join("."))));
    }
    for (key, old, value) in changed_members(At::new(before), At::new(after)) {
        let path = Path::default().key(key);
        match schema {
            _ if key == "metadata" => check_value(old, value, built_in::metadata(), &path)?,
            Some(schema) => check_member(old, (key, value), schema, &path)?,
            None => {}
        }
    }
    Ok(())
}

fn changed_members<'a>(old: At<'a>, new: At<'a>) -> impl Iterator<Item = (&'a str, At<'a>, At<'a>)> {
    static EMPTY: Map = Map::EMPTY;
    let [old, new] = [old, new].map(|at| if let Some(Json::Map(map)) = at.value() { map } else { &EMPTY });
    let members = new.beside(old).map(|(key, new, old)| (key, old.unwrap_or(&Json::Null), new));
    members.filter(|(_, old, new)| old != new).map(|(key, old, new)| (key, At::new(old), At::new(new)))
}

fn check_member(old: At<'_>, (key, new): (&str, At<'_>), owner: Schema<'_>, path: &Path) -> Result<(), Failure> {
    match owner.member(key) {
        Some(schema) => check_value(old, new, schema, path),
        None if owner.keeps(key) || owner.value_type == Type::Any => Ok(()),
        None => {
            let hint = did_you_mean(key, owner.fields().map(|(field, _)| field.name.as_str()));
            Err(Failure::Invalid(format!("unknown field \"{path}\"{}", hint.trim_end_matches('.'))))
        }
    }
}

fn check_value(old: At<'_>, new: At<'_>, schema: Schema<'_>, path: &Path) -> Result<(), Failure> {
    let Some(value) = new.value() else { return Ok(()) };
    if let Some(expected) = expected_instead_of(value, schema) {
        return Err(Failure::Invalid(format!("wrong type at \"{path}\", which takes {expected}")));
    }
    for (key, old_member, member) in changed_members(old, new) {
        check_member(old_member, (key, member), schema, &path.key(key))?;
    }
    let mut old_items = old.items();
    for (index, item) in new.items().enumerate() {
        let old_item = old_items.next().unwrap_or(At::new(&Json::Null));
        if let Some(schema) = schema.items().filter(|_| old_item.value() != item.value()) {
            check_value(old_item, item, schema, &path.index(index))?;
        }
    }
    Ok(())
}

/// What the schema takes, if not this value.
fn expected_instead_of(value: &Json, schema: Schema<'_>) -> Option<&'static str> {
    let (text, integer) = (At::new(value).str(), At::new(value).int());
    let is_number = matches!(value, Json::Int(_) | Json::Float(_));
    let is_int32 = integer.is_some_and(|integer| i32::try_from(integer).is_ok());
    let (fits, expected) = match (schema.value_type, schema.format.as_str()) {
        (Type::Any, _) => return None,
        (Type::Object, _) => (matches!(value, Json::Map(_)), "an object"),
        (Type::Array, _) => (matches!(value, Json::List(_)), "a list"),
        (Type::String, "byte") => (text.is_some_and(|text| STANDARD.decode(text).is_ok()), "base64 text"),
        (Type::String, "date-time") => {
            (text.is_some_and(|text| text.parse::<jiff::Timestamp>().is_ok()), "an RFC 3339 time")
        }
        (Type::String, _) => (text.is_some(), "a string"),
        (Type::Integer, "int32") => (is_int32, "a 32-bit integer"),
        (Type::Integer, _) => (integer.is_some(), "an integer"),
        (Type::Number, _) => (is_number, "a number"),
        (Type::Boolean, _) => (matches!(value, Json::Bool(_)), "true or false"),
        (Type::IntOrString, _) => (is_int32 || text.is_some(), "an integer or a string"),
        (Type::Quantity, _) => (is_number || text.and_then(Quantity::parse).is_some(), "a quantity"),
    };
    (!fits).then_some(expected)
}
