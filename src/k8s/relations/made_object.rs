//! What a controller makes on an object's behalf, and is therefore not missing.

use std::collections::BTreeMap;

use crate::json::At;
use crate::k8s::{Kind, Labels, Object, Selector};

#[derive(Clone, Copy)]
pub struct MadeObject {
    pub kind: &'static Kind,
    pub names: fn(&Object) -> Vec<String>,
    /// Whether they may appear outside the maker's namespace.
    pub spans_namespaces: bool,
    pub reaches: Option<Reach>,
    pub keys: Keys,
}

/// Whether the maker, by its kept fields, makes them in the namespace of this name. Its labels are `None` if unknown.
type Reach = fn(&Object, &str, Option<&Labels>) -> bool;

/// All the keys of the Secret or ConfigMap of this name. `None` if the maker does not state them all.
type Keys = fn(&Object, &str) -> Option<Vec<String>>;

impl MadeObject {
    /// In the maker's own namespace.
    pub const fn of(kind: &'static Kind, names: fn(&Object) -> Vec<String>) -> Self {
        Self { kind, names, spans_namespaces: false, reaches: None, keys: |_, _| None }
    }

    /// One with the maker's own name.
    pub const fn namesake(kind: &'static Kind) -> Self {
        Self::of(kind, |maker| vec![maker.name().to_owned()])
    }

    pub const fn anywhere(self) -> Self {
        Self { spans_namespaces: true, ..self }
    }

    pub const fn wherever(self, reaches: Reach) -> Self {
        Self { reaches: Some(reaches), ..self.anywhere() }
    }

    pub const fn with_keys(self, keys: Keys) -> Self {
        Self { keys, ..self }
    }
}

/// The labels of the Pods that an operator makes for a custom resource.
pub struct MadePods {
    labels: Labels,
    /// The keys of further labels, whose values cannot be told.
    varying: &'static [&'static str],
}

impl MadePods {
    /// `written` holds the labels that the resource asks for, and `given` those of the operator, which win.
    pub fn new(written: At<'_>, given: &[(&str, &str)], varying: &'static [&'static str]) -> Self {
        let labels: BTreeMap<&str, &str> =
            written.members().map(|(key, value)| (key, value.text())).chain(given.iter().copied()).collect();
        Self { labels: Labels::from_sorted(labels), varying }
    }

    pub fn may_match(&self, selector: &Selector) -> bool {
        selector.0.iter().all(|requirement| {
            self.varying.contains(&requirement.key.as_str()) || requirement.accepts(self.labels.get(&requirement.key))
        })
    }
}
