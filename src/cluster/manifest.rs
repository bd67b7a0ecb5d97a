//! The short copy of an object that is kept so that it can be judged again when another object changes.

use crate::json::{At, Json, Map, Text};
use crate::k8s::Object;

/// Longer annotations, such as kubectl's copy of the whole object, are no settings that a rule reads.
const LONGEST_ANNOTATION: usize = 512;
/// The status fields that rules read.
const STATUS_FIELDS: [&str; 2] = ["status.phase", "status.loadBalancer"];

/// These name no other object, and no rule compares them with one.
const UNREAD_CONTAINER_FIELDS: [&str; 9] = [
    "args",
    "command",
    "imagePullPolicy",
    "lifecycle",
    "livenessProbe",
    "readinessProbe",
    "startupProbe",
    "terminationMessagePath",
    "terminationMessagePolicy",
];

/// Whether it depends on other objects and is still in use.
pub(super) fn can_be_broken(object: &Object) -> bool {
    object.kind().depends_on_others() && !object.has_finished() && !object.is_being_deleted()
}

pub(super) fn shorten(object: &Object) -> Json {
    let mut json = match object.kind().is_custom() {
        true => with_fields(object, object.kind().kept_fields),
        false => with_fields(
            object,
            &[&["spec", "roleRef", "subjects", "imagePullSecrets", "webhooks"][..], &STATUS_FIELDS].concat(),
        ),
    };
    if let Some(keys) = object.kind().pod_template {
        drop_container_settings(&mut json, keys);
    }
    json
}

/// The object's identity, labels, owners and short annotations, and the fields at these dotted paths.
pub(super) fn with_fields(object: &Object, paths: &[&str]) -> Json {
    const ALWAYS: [&str; 7] = [
        "apiVersion",
        "kind",
        "metadata.name",
        "metadata.namespace",
        "metadata.uid",
        "metadata.labels",
        "metadata.ownerReferences",
    ];
    let mut kept = Json::Null;
    for path in ALWAYS.iter().chain(paths) {
        if let Some(value) = path.split('.').fold(object.root(), At::get).value() {
            set(&mut kept, &mut path.split('.'), value.share());
        }
    }
    let annotations = object.metadata().get("annotations").members();
    let short = annotations.filter(|(_, value)| value.text().len() <= LONGEST_ANNOTATION);
    let short: Vec<(Text, Json)> = short.map(|(key, value)| (key.into(), value.text().into())).collect();
    if !short.is_empty() {
        set(&mut kept, &mut ["metadata", "annotations"].into_iter(), Json::Map(Map::new(short)));
    }
    kept
}

fn set(target: &mut Json, keys: &mut dyn Iterator<Item = &str>, value: Json) {
    let Some(key) = keys.next() else { return *target = value };
    let mut child = target.take(key);
    set(&mut child, keys, value);
    if !matches!(target, Json::Map(_)) {
        *target = Json::Map(Default::default());
    }
    if let Json::Map(map) = target {
        map.insert(key, child);
    }
}

/// Commands and literal variables are most of a template's size, may hold passwords, and name no other object.
pub(super) fn drop_container_settings(json: &mut Json, template: &[&str]) {
    let Some(spec) = template.iter().chain(&["spec"]).try_fold(json, |parent, key| member(parent, key)) else { return };
    for list in ["initContainers", "containers"] {
        let Some(Json::List(containers)) = member(spec, list) else { continue };
        for container in containers {
            let Json::Map(container) = container else { continue };
            container.retain(|key| !UNREAD_CONTAINER_FIELDS.contains(&key));
            if let Some(Json::List(variables)) = container.get_mut("env") {
                let referring = variables.iter().filter(|variable| At::new(variable).get("valueFrom").exists());
                *variables = referring.map(Json::share).collect();
            }
        }
    }
}

fn member<'a>(json: &'a mut Json, key: &str) -> Option<&'a mut Json> {
    match json {
        Json::Map(map) => map.get_mut(key),
        _ => None,
    }
}
