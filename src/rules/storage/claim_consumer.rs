//! Where the Pods that use a claim may run.

use super::mounted_claim::mounted_claims;
use crate::cluster::View;
use crate::cluster::digest::{Claim, Node, RuntimeClass, Volume, Workload};
use crate::k8s::{NodeAffinity, Placement, follows_pods};
use crate::rules::prelude::*;

/// A Pod that uses a claim. `Consumer::default()` may run on any schedulable Node.
#[derive(Default, Hash)]
pub struct Consumer<'a> {
    placement: Placement,
    /// The node affinities of the volumes of its other claims.
    volume_affinities: Vec<&'a NodeAffinity>,
    /// It has required Pod affinity, which may place it on the Node that has the volume.
    pub follows_pods: bool,
}

impl<'a> Consumer<'a> {
    /// For a workload, the workload itself. For a claim, the workloads that mount it.
    pub fn all_of(object: &Object, cluster: View<'a>) -> Known<Vec<Self>> {
        let namespace = object.namespace();
        if let Some(pod) = object.pod() {
            let placement = cluster.table::<RuntimeClass>().placement_of(&pod)?;
            let volume_affinities =
                volume_affinities(namespace, mounted_claims(object).into_iter().map(At::text), cluster)?;
            return Ok(vec![Self { placement, volume_affinities, follows_pods: follows_pods(&pod) }]);
        }
        // Listing every workload and Pod of the namespace is too much for one denial, so the users come from the cache
        // and the recently admitted writes.
        let cached = cluster.cached().table::<Workload>().referring_to(&kind::PVC, namespace, object.name());
        // ReplicaSets are skipped in favour of their Deployment: an old one does not say where the next Pod goes.
        let is_made_by_workload = |user: &Stored<'_, Workload>| user.meta.is_managed() && user.controller.is_some();
        let consumer = |user: Stored<'a, Workload>| {
            let others = user.claims().iter().map(|name| name.as_str()).filter(|name| *name != object.name());
            Ok(Self {
                placement: cluster.table::<RuntimeClass>().placement_of_stored(&user)?,
                volume_affinities: volume_affinities(namespace, others, cluster)?,
                follows_pods: user.shape.follows_pods,
            })
        };
        let users: Vec<_> = cached.complete()?.filter(|user| !user.finished && !is_made_by_workload(user)).collect();
        // Only the first is read again: one user's Nodes are enough for a finding, and a workload's Pods are alike.
        if let Some(first) = users.first() {
            cluster.named(first.meta.kind).get(namespace, first.name())?;
        }
        users.into_iter().map(consumer).collect()
    }

    pub fn may_use(&self, node: Stored<'_, Node>) -> bool {
        node.admits(&self.placement)
            && self.volume_affinities.iter().all(|affinity| affinity.matches(node.name(), &node.meta.labels))
    }
}

fn volume_affinities<'a, 'n>(
    namespace: &str,
    claims: impl Iterator<Item = &'n str>,
    cluster: View<'a>,
) -> Known<Vec<&'a NodeAffinity>> {
    let mut volume_affinities = Vec::new();
    for name in claims {
        let Some(claim) = cluster.table::<Claim>().get(namespace, name)? else { continue };
        let volume = cluster.table::<Volume>().get("", &claim.spec.volume_name)?;
        volume_affinities.extend(volume.and_then(|volume| volume.digest.spec.affinity.as_ref()));
    }
    Ok(volume_affinities)
}
