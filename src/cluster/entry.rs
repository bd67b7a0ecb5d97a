//! One stored object, reduced to what rules read.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::digest::{self, AnyDigest};
use super::shared::{Pool, share_labels};
use super::{Packed, manifest, relations};
use crate::json::{Json, Text};
use crate::k8s::{Hook, Kind, Labels, Object, ObjectId, Owner, Uid, defaults};

/// What an index keeps beside the digests.
#[derive(Clone, Debug, Default)]
pub struct Retained {
    /// The kinds that are kept as whole objects, for custom policies.
    pub whole: Vec<&'static Kind>,
    /// A short copy of each object that a change to another could break, so that it can be judged again.
    pub manifests: bool,
}

/// Keep it within 96 bytes: there can be a quarter of a million.
pub struct Entry {
    pub kind: &'static Kind,
    pub namespace: Arc<Text>,
    pub name: Text,
    pub uid: Uid,
    pub labels: Labels,
    pub controller: Option<Arc<Owner>>,
    pub deleting: bool,
    pub(super) digest: Box<dyn AnyDigest>,
    /// Which listing of its kind last saw it.
    pub(super) generation: u32,
    /// Most Pods have none, and there can be 150,000 of them.
    extras: Option<Box<Extras>>,
}

struct Extras {
    whole: Option<Box<Json>>,
    manifest: Option<Packed>,
    relation_keys: Box<[u64]>,
    hook: Option<Box<Hook>>,
}

impl Entry {
    pub fn of(object: &Object, retained: &Retained) -> Self {
        static NAMESPACES: Pool<Text> = Pool::new();
        static OWNERS: Pool<Owner> = Pool::new();
        let controller = object.controller().map(|owner| OWNERS.share(owner));
        let is_managed = controller.as_ref().is_some_and(|owner| owner.workload_kind().is_some());
        let keeps_manifest = retained.manifests && !is_managed && manifest::can_be_broken(object);
        let extras = Extras {
            whole: retained.whole.contains(&object.kind()).then(|| Box::new(defaults::as_stored(object))),
            manifest: keeps_manifest.then(|| Packed::new(&manifest::shorten(object), object.kind())),
            relation_keys: relations::keys_of(object, is_managed, keeps_manifest),
            hook: Hook::of(object).map(Box::new),
        };
        let has_extras =
            extras.whole.is_some() || extras.hook.is_some() || keeps_manifest || !extras.relation_keys.is_empty();
        Self {
            kind: object.kind(),
            namespace: NAMESPACES.share(Text::from(object.namespace())),
            name: object.name().into(),
            uid: object.uid(),
            labels: share_labels(object.labels()),
            controller,
            deleting: object.is_being_deleted(),
            digest: digest::of(object),
            generation: 0,
            extras: has_extras.then(|| Box::new(extras)),
        }
    }

    /// Only for the kinds in [`Retained::whole`].
    pub fn whole(&self) -> Option<&Json> {
        self.extras.as_ref()?.whole.as_deref()
    }

    /// The object as far as rules read it. Only with [`Retained::manifests`], and only for what a change could break.
    pub fn manifest(&self) -> Option<Object> {
        let json = self.extras.as_ref()?.manifest.as_ref()?.unpack();
        Some(Object::with_kind(json, self.kind, &self.namespace))
    }

    /// Its Helm hook annotations, if it is a hook.
    pub fn hook(&self) -> Option<&Hook> {
        self.extras.as_ref()?.hook.as_deref()
    }

    pub fn has_manifest(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.manifest.is_some())
    }

    pub(super) fn relation_keys(&self) -> &[u64] {
        self.extras.as_ref().map_or(&[], |extras| &extras.relation_keys)
    }

    pub fn id(&self) -> ObjectId<'_> {
        ObjectId { namespace: &self.namespace, name: &self.name, uid: self.uid }
    }

    /// Whether this is the stored copy of that object. Conflict rules skip it.
    pub fn is(&self, object: &Object) -> bool {
        self.kind == object.kind() && *self.namespace == object.namespace() && self.name == object.name()
    }

    /// Whether a workload's controller made it from that workload's template.
    pub fn is_managed(&self) -> bool {
        self.controller.as_ref().is_some_and(|owner| owner.workload_kind().is_some())
    }
}

/// Without the namespace, which a message at admission may only give for the request's own.
impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} `{}`", self.kind.name, self.name)
    }
}

/// An entry with its digest, to which it dereferences.
pub struct Stored<'a, D> {
    pub meta: &'a Entry,
    pub digest: &'a D,
}

impl<'a, D: 'static> Stored<'a, D> {
    /// `None` unless `D` is the entry's digest, the one inside it (see `Digest::inner`), or `()`, which fits every entry.
    pub(super) fn of(meta: &'a Entry) -> Option<Self> {
        let digest = meta.digest.as_any().downcast_ref().or_else(|| (&() as &dyn std::any::Any).downcast_ref());
        let digest = digest.or_else(|| meta.digest.inner_digest()?.downcast_ref())?;
        Some(Self { meta, digest })
    }

    pub fn name(&self) -> &'a str {
        &self.meta.name
    }
}

impl<D> Deref for Stored<'_, D> {
    type Target = D;

    fn deref(&self) -> &D {
        self.digest
    }
}

impl<D> Clone for Stored<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for Stored<'_, D> {}
