//! Values that a tool fills in later: `${VAR}`, `{{ var }}` and SOPS ciphertext. They are unknown, so nothing that
//! rests on one is reported.

use crate::cluster::{Unknown, WhyUnknown};
use crate::engine::{Engine, Unchecked, Verdict};
use crate::finding::{Action, Finding};
use crate::framework::Group;
use crate::json::{At, Json, Step};
use crate::k8s::{Object, kind};
use crate::source::Unbuilt;

/// What the rules read from the other objects of Kubernetes' own kinds.
const COMPARED_FIELDS: [&str; 15] = [
    "accessModes",
    "capacity",
    "hard",
    "labels",
    "limits",
    "maxReplicas",
    "maxUnavailable",
    "minAvailable",
    "minReplicas",
    "ports",
    "provisioner",
    "replicas",
    "requests",
    "selector",
    "storageClassName",
];

pub fn has_placeholder(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'{' | b'['))
        && ["${", "{{", "ENC[AES"].iter().any(|mark| text.contains(mark))
}

fn is_within(value: &Json) -> bool {
    match value {
        Json::Text(text) => has_placeholder(text),
        Json::List(items) => items.iter().any(is_within),
        Json::Map(map) => map.members().iter().any(|(key, value)| has_placeholder(key) || is_within(value)),
        _ => false,
    }
}

/// Whether its name, or a field that rules compare, holds a placeholder. Such an object is kept out of the index.
pub fn has_unknown_compared_field(object: &Object) -> bool {
    fn has_unknown_field(at: At<'_>) -> bool {
        at.items().any(has_unknown_field)
            || at.members().any(|(key, member)| match COMPARED_FIELDS.contains(&key) {
                true => member.value().is_some_and(is_within),
                false => has_unknown_field(member),
            })
    }
    let is_compared = !object.kind().is_custom() && !object.kind().may_reach_a_megabyte();
    has_placeholder(object.name()) || is_compared && has_unknown_field(object.root())
}

/// Counts the findings that rest on an unknown value as not checked.
pub fn set_aside(object: &Object, verdict: &mut Verdict, engine: &Engine) {
    leave_unchecked(object, verdict, WhyUnknown::Placeholder, |finding| rests_on_placeholder(finding, object, engine));
}

/// Does the same for what a kustomization would overwrite. A patch may also mend a fault from another field, so what
/// remains of the findings on a patched object are warnings.
pub fn allow_for(unbuilt: &Unbuilt, object: &Object, verdict: &mut Verdict) {
    leave_unchecked(object, verdict, WhyUnknown::NotRendered, |finding| unbuilt.decides(object.json(), &finding.path));
    if !verdict.findings.is_empty() && unbuilt.alters(object.json()) {
        verdict.findings.iter_mut().for_each(|finding| finding.action = finding.action.min(Action::Warn));
    }
}

fn leave_unchecked(object: &Object, verdict: &mut Verdict, why: WhyUnknown, is_unsure: impl Fn(&Finding) -> bool) {
    for finding in verdict.findings.extract_if(.., |finding| is_unsure(finding)) {
        if verdict.unchecked.iter().all(|unchecked| unchecked.rule != finding.rule) {
            verdict.unchecked.push(Unchecked { rule: finding.rule, unknown: Unknown { kind: object.kind(), why } });
        }
    }
}

/// A file that is only found may be an example, with `<your host>`, `__HOST__` or `...` for its reader to fill in.
pub fn soften_blanks(object: &Object, verdict: &mut Verdict) {
    let is_between = |text: &str, start: &str, end: &str| {
        let inner = text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).map_or("", |(inner, _)| inner);
        inner.starts_with(|first: char| first.is_ascii_alphabetic()) && !text.contains('\n')
    };
    for finding in verdict.findings.iter_mut().filter(|finding| finding.rule == "field-invalid") {
        let value = finding.path.0.iter().try_fold(object.json(), |parent, step| step.child(parent));
        let text = value.map_or("", |value| At::new(value).text());
        let is_marked =
            [("<", ">"), ("__", "__"), ("@@", "@@")].iter().any(|(start, end)| is_between(text, start, end));
        // Elsewhere, `MY_TOKEN` is as likely to be a name that was meant.
        let is_shouted = object.is(&kind::SECRET)
            && finding.path.0.first() == Some(&Step::Key("data".into()))
            && text.contains('_')
            && text.chars().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit() || letter == '_');
        if is_marked || is_shouted || text.starts_with("...") || text.ends_with("...") {
            finding.action = finding.action.min(Action::Warn);
        }
    }
}

fn rests_on_placeholder(finding: &Finding, object: &Object, engine: &Engine) -> bool {
    let value = finding.path.0.iter().try_fold(object.json(), |parent, step| step.child(parent));
    // A map or list of strings, such as a selector, counts as one value. A named item such as a container does not.
    let is_flat = |at: At<'_>| {
        !at.get("name").exists()
            && at.members().all(|(_, member)| member.str().is_some())
            && at.items().all(|item| item.str().is_some())
    };
    let is_at_placeholder = value.is_some_and(|value| is_flat(At::new(value)) && is_within(value));
    if !is_at_placeholder && !has_placeholder(&finding.message) {
        return false;
    }
    match engine.config().rules.iter().find(|rule| rule.id == finding.rule).map(|rule| rule.group) {
        // These rules skip placeholders themselves, and a misspelt key is a fault whatever its value.
        Some(Group::Fields) => false,
        // Anyone can put `${` into a name that the message quotes.
        Some(group) if group.behaviour().resists_evasion => is_at_placeholder,
        _ => {
            let containers =
                object.pod().into_iter().flat_map(|pod| pod.containers()).map(|container| container.name());
            // A placeholder in a container's name does not count. The pattern matches "Container" and "container".
            let own_names = containers.filter(|name| has_placeholder(name)).map(|name| format!("ontainer `{name}`"));
            is_at_placeholder
                || has_placeholder(&own_names.fold(finding.message.clone(), |message, name| message.replace(&name, "")))
        }
    }
}
