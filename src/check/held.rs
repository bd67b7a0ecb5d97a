//! An object of a batch, which a large `check` keeps packed.

use std::borrow::Cow;

use crate::cluster::Packed;
use crate::json::{At, Json, Map, Member};
use crate::k8s::{Object, kind};

pub struct Held {
    /// The whole object, or only its outline if it is packed.
    object: Object,
    packed: Option<Packed>,
}

impl Held {
    pub fn new(object: Object, save_memory: bool) -> Self {
        // Definitions are few, and are read in place for their scopes and schemas.
        if !save_memory || object.kind_name() == kind::CRD.name {
            return Self { object, packed: None };
        }
        let mut outline = picked(object.root(), &["apiVersion", "kind"]);
        let metadata = picked(object.metadata(), &["generateName", "name", "namespace"]);
        outline.push(("metadata".into(), Json::Map(Map::new(metadata))));
        let packed = Packed::new(object.json(), object.kind());
        Self { object: object.with_json(Json::Map(Map::new(outline))), packed: Some(packed) }
    }

    /// Only `apiVersion`, kind, namespace and name can be relied on. A CustomResourceDefinition is whole.
    pub fn outline(&self) -> &Object {
        &self.object
    }

    pub fn whole(&self) -> Cow<'_, Object> {
        match &self.packed {
            Some(packed) => Cow::Owned(self.object.with_json(packed.unpack())),
            None => Cow::Borrowed(&self.object),
        }
    }

    /// Gives it the kind that its definition states.
    pub fn set_kind(&mut self, kind: &'static kind::Kind, default_namespace: &str) {
        self.object = Object::with_kind(self.object.json().share(), kind, default_namespace);
    }
}

fn picked(map: At<'_>, keys: &[&str]) -> Vec<Member> {
    keys.iter().filter_map(|key| Some(((*key).into(), map.get(key).value()?.clone()))).collect()
}
