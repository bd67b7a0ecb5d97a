use crate::cluster::Entry;
use crate::framework::{KindList, Scope};
use crate::k8s::{Kind, Uid};
use crate::rules::prelude::*;

/// What is judged at admission by default, and watched as a possible owner.
static DEFAULT_KINDS: &[&Kind] = kinds![CONFIG_MAP, SERVICE, SERVICE_ACCOUNT, PVC, INGRESS, ..WORKLOADS];

#[derive(Serialize, Deserialize)]
pub struct OwnerReferenceCrossNamespace {
    kinds: KindList,
}

impl Default for OwnerReferenceCrossNamespace {
    fn default() -> Self {
        Self { kinds: KindList(DEFAULT_KINDS.to_vec()) }
    }
}

enum OwnerState<'a> {
    /// The owner exists in the same namespace, or that cannot be ruled out.
    Valid,
    Foreign(&'a Entry),
    Gone,
}

impl Rule for OwnerReferenceCrossNamespace {
    const META: Meta = Meta {
        id: "owner-reference-cross-namespace",
        group: Group::Lifecycle,
        action: Action::Deny,
        fix: Fix::Off,
        kinds: DEFAULT_KINDS,
        any_kind: true,
        needs: DEFAULT_KINDS,
        reads_other_kinds: true,
        summary: "An object's owner is in another namespace",
        why: "The garbage collector looks for owners in the object's own namespace, finds none, and deletes the object \
              within seconds. This typically follows a copy between namespaces. It is reported only when the owner's \
              uid is seen elsewhere and no other owner keeps the object. In files every kind is judged; at admission, \
              `kinds`. Adding `Secret` there sends Secrets to the webhook, without giving it the right to read them. \
              The repair removes the references.",
        remedy: "Remove `metadata.ownerReferences` from the copy.",
        example: example!(
            cluster = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: staging, uid: 6f1c2d3e-0000-4000-8000-000000000001}",
            start = "
apiVersion: v1
kind: ConfigMap",
            bad = "
metadata:
  name: web
  namespace: shop
  ownerReferences:
  - {apiVersion: apps/v1, kind: Deployment, name: web, uid: 6f1c2d3e-0000-4000-8000-000000000001}",
            good = "
metadata: {name: web, namespace: shop}",
        ),
        ..Meta::BASE
    };

    fn adjust_scope(&self, scope: &mut Scope) {
        scope.kinds.clone_from(&self.kinds.0);
        scope.ignores_config_values = true;
    }

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let references = object.metadata().get("ownerReferences");
        if object.namespace().is_empty() {
            return Ok(());
        }
        let (mut foreign, mut some_are_gone, mut unknown) = (None, false, Ok(()));
        for reference in references.items() {
            match owner_state(reference, object.namespace(), cx) {
                Ok(OwnerState::Valid) => return Ok(()),
                Ok(OwnerState::Foreign(owner)) => foreign = foreign.or(Some((reference, owner))),
                Ok(OwnerState::Gone) => some_are_gone = true,
                Err(gap) => unknown = Err(gap),
            }
        }
        unknown?;
        let Some((reference, owner)) = foreign else { return Ok(()) };
        // The kind and name are the reference's own, so that nothing of the other namespace is given away.
        let message = format!(
            "Its owner, {} `{}`, is in another namespace. The garbage collector looks only in `{}`, so it will delete \
             this object within seconds.",
            reference.get("kind").text(),
            reference.get("name").text(),
            object.namespace(),
        );
        let draft = out
            .report(reference, message)
            .offending(reference.get("uid").text())
            .elsewhere(format!("The owner is in `{}`.", owner.namespace))
            .repair("removed `ownerReferences`", [Change::Remove(references)]);
        if some_are_gone {
            draft.rests_on_absence();
        }
        Ok(())
    }
}

fn owner_state<'a>(reference: At<'_>, namespace: &str, cx: &Context<'a>) -> Known<OwnerState<'a>> {
    let (group, kind_name) = (kind::group_of(reference.get("apiVersion").text()), reference.get("kind").text());
    let kind = Kind::known(group, kind_name).or_else(|| cx.cluster.custom_kind(group, kind_name));
    let (Some(kind), Some(uid)) = (kind.filter(|kind| kind.namespaced), reference.get("uid").non_empty().map(Uid::of))
    else {
        return Ok(OwnerState::Valid);
    };
    let owners = cx.cluster.named(kind);
    let local = owners.get(namespace, reference.get("name").text());
    if matches!(local, Ok(Some(owner)) if owner.meta.uid == uid) {
        return Ok(OwnerState::Valid);
    }
    match owners.cached().with_uid(uid).seen().find(|owner| *owner.meta.namespace != namespace) {
        // The search used the cache. This lookup is logged, so that the webhook reads the owner again.
        Some(seen) => Ok(match owners.get(&seen.meta.namespace, seen.name())? {
            Some(owner) if owner.meta.uid == uid => OwnerState::Foreign(owner.meta),
            _ => OwnerState::Gone,
        }),
        // Other kinds are watched only if another rule needs them, so not knowing them is no gap.
        None if local.is_err() && !DEFAULT_KINDS.contains(&kind) => Ok(OwnerState::Valid),
        // An owner in a file has no uid yet.
        None if local?.is_some_and(|owner| owner.meta.uid.is_empty()) => Ok(OwnerState::Valid),
        None => Ok(OwnerState::Gone),
    }
}
