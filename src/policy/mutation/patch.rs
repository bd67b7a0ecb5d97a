//! `patchType: JSONPatch`: RFC 6902 through the json-patch crate, with the leniencies of the API server's library.

use json_patch::{PatchErrorKind, PatchOperation};
use serde_json::Value;

use crate::json::{Edit, Json, Path, Step};

/// Bounds the bytes that one patch adds or moves. It is the API server's limit on a request.
const MOST_BYTES: usize = 3 << 20;
const DEEPEST: usize = 100;

/// The patched document. `None` if a `test` fails, which leaves the object as it is and is not an error.
pub fn apply(document: &Json, operations: &Json) -> Result<Option<Json>, String> {
    let Value::Array(mut operations) = Value::from(operations) else {
        return Err("the expression must give a list of JSONPatch".into());
    };
    if operations.is_empty() {
        return Ok(None);
    }
    let (base, part) = narrow(document, &mut operations);
    let (mut patched, mut bytes) = (Value::from(part), 0);
    for (index, operation) in operations.into_iter().enumerate() {
        let invalid = |cause: &str| format!("JSON Patch: operation {index}: {cause}");
        let operation = read(operation, &patched).map_err(invalid)?;
        if let Some(value) = inserted_by(&operation, &patched) {
            let (size, depth) = measure(value);
            bytes += size;
            if bytes > MOST_BYTES || base.0.len() + operation.path().count() + depth > DEEPEST {
                return Err(invalid("the result is too large or too deeply nested"));
            }
        }
        let is_missing_key = is_missing_key(&patched, operation.path().as_str());
        let outcome = match &operation {
            // To the API server, testing a key that is not there is no error.
            PatchOperation::Test(_) if is_missing_key => Err(PatchErrorKind::TestFailed),
            _ => json_patch::patch_unsafe(&mut patched, std::slice::from_ref(&operation)).map_err(|error| error.kind),
        };
        match outcome {
            Ok(()) => {}
            Err(PatchErrorKind::TestFailed) => return Ok(None),
            Err(PatchErrorKind::InvalidPointer) => {
                return Err(invalid(&format!(
                    "the object is missing the path \"{}{}\"",
                    base.pointer(),
                    operation.path()
                )));
            }
            Err(cause) => return Err(invalid(&cause.to_string())),
        }
    }
    if base.0.is_empty() {
        return Ok(Some(patched.into()));
    }
    let mut whole = document.share();
    Edit::Set(base, patched.into()).apply(&mut whole);
    Ok(Some(whole))
}

/// The deepest part of the document that holds all that the operations touch, and its path. Their pointers are made
/// relative to it, so that only that part is converted for the json-patch crate.
fn narrow<'a>(document: &'a Json, operations: &mut [Value]) -> (Path, &'a Json) {
    let (mut base, mut part) = (Path::default(), document);
    if !operations.iter().all(|operation| operation["path"].is_string()) {
        return (base, part);
    }
    let fields = operations.iter_mut().filter_map(Value::as_object_mut).flatten();
    let mut pointers: Vec<&mut String> = fields
        .filter_map(|(key, value)| match value {
            Value::String(pointer) if key == "path" || key == "from" => Some(pointer),
            _ => None,
        })
        .collect();
    while let Some(token) = pointers.first().and_then(|pointer| leading_token(pointer)) {
        let step = match part {
            Json::List(_) => token.parse().ok().filter(|index: &usize| index.to_string() == token).map(Step::Index),
            _ => (!token.contains('~')).then(|| Step::Key(token.into())),
        };
        let is_shared = pointers.iter().all(|pointer| leading_token(pointer) == Some(token));
        let child = step
            .as_ref()
            .and_then(|step| step.child(part))
            .filter(|child| matches!(child, Json::Map(_) | Json::List(_)));
        let Some((step, child)) = step.zip(child).filter(|_| is_shared) else { break };
        let length = token.len() + 1;
        pointers.iter_mut().for_each(|pointer| pointer.replace_range(..length, ""));
        base.0.push(step);
        part = child;
    }
    (base, part)
}

/// The first token of a pointer that has several.
fn leading_token(pointer: &str) -> Option<&str> {
    Some(pointer.strip_prefix('/')?.split_once('/')?.0)
}

fn read(mut operation: Value, document: &Value) -> Result<PatchOperation, &'static str> {
    let fields = operation.as_object_mut().ok_or("it is not a JSONPatch")?;
    fields.entry("value").or_insert(Value::Null);
    let is_add = fields.get("op").is_some_and(|op| op == "add");
    for field in ["path", "from"] {
        if let Some(Value::String(pointer)) = fields.get_mut(field)
            && let Some(resolved) = from_the_end(pointer, document, is_add)
        {
            *pointer = resolved;
        }
    }
    let path = operation["path"].as_str().filter(|path| path.starts_with('/')).ok_or("its path must start with /")?;
    // The API server lets `replace` add a key.
    if operation["op"] == "replace" && is_missing_key(document, path) {
        operation["op"] = "add".into();
    }
    serde_json::from_value(operation)
        .map_err(|_| "its op must be add, remove, replace or test, or else move or copy with a from")
}

/// Resolves the negative indexes in a pointer, which count from the end of a list. `None` if it has none that fits.
fn from_the_end(pointer: &str, document: &Value, is_add: bool) -> Option<String> {
    let mut tokens = pointer.contains("/-").then_some(pointer)?.split('/').skip(1).peekable();
    let mut resolved = String::new();
    while let Some(token) = tokens.next() {
        let distance = token.strip_prefix('-').and_then(|digits| digits.parse::<usize>().ok());
        let index = match distance.and_then(|distance| Some((distance, document.pointer(&resolved)?.as_array()?))) {
            Some((distance, items)) => {
                let positions = items.len() + usize::from(is_add && tokens.peek().is_none());
                positions.checked_sub(distance)?.to_string()
            }
            None => token.to_owned(),
        };
        resolved.extend(["/", &index]);
    }
    Some(resolved)
}

/// Whether the pointer's parent is a map, and lacks its last key.
fn is_missing_key(document: &Value, pointer: &str) -> bool {
    let parent = pointer.rsplit_once('/').and_then(|(parent, _)| document.pointer(parent));
    parent.is_some_and(Value::is_object) && document.pointer(pointer).is_none()
}

fn inserted_by<'a>(operation: &'a PatchOperation, document: &'a Value) -> Option<&'a Value> {
    match operation {
        PatchOperation::Add(add) => Some(&add.value),
        PatchOperation::Replace(replace) => Some(&replace.value),
        PatchOperation::Copy(copy) => document.pointer(copy.from.as_str()),
        PatchOperation::Move(moved) => document.pointer(moved.from.as_str()),
        PatchOperation::Remove(_) | PatchOperation::Test(_) => None,
    }
}

/// About how many bytes a value takes, and how deeply it nests.
fn measure(value: &Value) -> (usize, usize) {
    const OVERHEAD: usize = 16;
    let add = |(size, depth): (usize, usize), (key_size, inner): (usize, &Value)| {
        let (inner_size, inner_depth) = measure(inner);
        (size + key_size + inner_size, depth.max(inner_depth + 1))
    };
    match value {
        Value::Array(items) => items.iter().map(|item| (0, item)).fold((OVERHEAD, 1), add),
        Value::Object(members) => members.iter().map(|(key, member)| (key.len(), member)).fold((OVERHEAD, 1), add),
        scalar => (OVERHEAD + scalar.as_str().map_or(0, str::len), 0),
    }
}
