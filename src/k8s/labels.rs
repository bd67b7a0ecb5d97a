//! A set of labels, cheap to clone and to search.

use std::fmt;
use std::sync::Arc;

use super::node_labels::HOSTNAME;
use crate::json::{At, Text, key_order};

/// These tell apart objects whose labels are otherwise the same, such as the Pods of a StatefulSet.
const PER_OBJECT_KEYS: [&str; 4] = [
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/job-completion-index",
    HOSTNAME,
    "statefulset.kubernetes.io/pod-name",
];

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Labels(pub Arc<LabelSet>);

/// The values of [`PER_OBJECT_KEYS`] are held apart, so that such objects can share all the rest. There is room for
/// two, which a StatefulSet's Pod needs. A third is held like any other label.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct LabelSet {
    /// Sorted by key.
    pub common: Arc<[Arc<Label>]>,
    own: [Text; 2],
}

#[derive(PartialEq, Eq, Hash)]
pub struct Label {
    key: Text,
    value: LabelValue,
}

#[derive(PartialEq, Eq, Hash)]
enum LabelValue {
    Common(Text),
    /// A position in [`LabelSet::own`].
    Own(usize),
}

impl Labels {
    /// The API server adds these to a Job's template, with the Job's name.
    pub const JOB_NAMES: [&'static str; 2] = ["job-name", "batch.kubernetes.io/job-name"];

    /// The API server stores a null value as the empty string.
    pub fn of(map: At<'_>) -> Self {
        Self::from_sorted(map.members().map(|(key, value)| (key, value.text())))
    }

    pub fn from_sorted<'a>(labels: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut own: [Text; 2] = Default::default();
        let mut free = own.iter_mut().enumerate();
        let common = labels.into_iter().map(|(key, value)| {
            let value = match PER_OBJECT_KEYS.contains(&key).then(|| free.next()).flatten() {
                Some((position, slot)) => {
                    *slot = value.into();
                    LabelValue::Own(position)
                }
                None => LabelValue::Common(value.into()),
            };
            Arc::new(Label { key: key.into(), value })
        });
        Self(Arc::new(LabelSet { common: common.collect(), own }))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let index = self.0.common.binary_search_by(|label| key_order(&label.key, key)).ok()?;
        Some(self.text_of(&self.0.common[index].value))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.common.iter().map(|label| (label.key.as_str(), self.text_of(&label.value)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.common.is_empty()
    }

    fn text_of<'a>(&'a self, value: &'a LabelValue) -> &'a str {
        match value {
            LabelValue::Common(text) => text,
            LabelValue::Own(position) => &self.0.own[*position],
        }
    }
}

impl fmt::Debug for Labels {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_that_are_held_apart_read_like_any_other() {
        let pairs =
            |value| [("app", "db")].into_iter().chain(PER_OBJECT_KEYS.map(|key| (key, value))).chain([("z", "")]);
        let [one, other] = ["1", "2"].map(|value| Labels::from_sorted(pairs(value)));
        assert!(one.iter().eq(pairs("1")) && pairs("2").all(|(key, value)| other.get(key) == Some(value)));
        assert_ne!(one, other);
    }
}
