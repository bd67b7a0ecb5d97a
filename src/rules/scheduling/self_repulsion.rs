//! Anti-affinity of a workload against itself, and the room that it leaves.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::demand::{placement, pod_to_place};
use crate::cluster::View;
use crate::cluster::digest::Node;
use crate::k8s::{Labels, Placement, PodAffinityTerm, PodLike};
use crate::rules::prelude::*;

/// How many Pods there will be, if they have any required anti-affinity.
pub fn repelling_replicas(object: &Object, cluster: View<'_>) -> Option<i64> {
    PodAffinityTerm::repelling(&object.pod()?).next()?;
    cluster.replicas_to_come(object)
}

/// The first anti-affinity term that `wanted` accepts, that keeps the object's Pods apart, and that has at most
/// `most` topology domains. Returns the term and its number of domains.
pub fn limiting_term<'a>(
    object: &'a Object,
    most: i64,
    wanted: impl Fn(PodAffinityTerm<'a>) -> bool,
    cluster: View<'_>,
) -> Known<Option<(PodAffinityTerm<'a>, usize)>> {
    let pod = pod_to_place(object);
    let Some(pod) = pod.filter(|pod| pod.spec.get("nodeName").non_empty().is_none()) else { return Ok(None) };
    let labels = labels_of_pods(object, &pod);
    let placement = placement(object, &pod, cluster)?;
    let mut keys_tried: HashSet<&str> = HashSet::default();
    for term in PodAffinityTerm::repelling(&pod).filter(|term| wanted(*term) && term.selects_siblings(&labels)) {
        let namespace = object.namespace();
        if term.covers_own(namespace).or_else(|selector| cluster.selects_namespace(&selector, namespace))?
            && keys_tried.insert(term.topology_key())
            && let Some(domains) = few_domains(term.topology_key(), most, &placement, cluster)?
        {
            return Ok(Some((term, domains)));
        }
    }
    Ok(None)
}

fn labels_of_pods(object: &Object, pod: &PodLike<'_>) -> Labels {
    let added = Labels::JOB_NAMES.into_iter().filter(|_| object.is(&kind::JOB)).map(|key| (key, object.name()));
    let written = pod.metadata.get("labels").members().map(|(key, value)| (key, value.text()));
    let sorted: BTreeMap<&str, &str> = added.chain(written).collect();
    Labels::from_sorted(sorted)
}

/// How many values the label has among the eligible Nodes, if that is from one to `most`. A Node
/// without the label belongs to no domain, and so takes any number of Pods.
fn few_domains(key: &str, most: i64, placement: &Placement, cluster: View<'_>) -> Known<Option<usize>> {
    let most = usize::try_from(most).unwrap_or(0);
    let mut domains: HashSet<&str> = HashSet::default();
    let room = cluster.table::<Node>().find_eligible(placement, |node| {
        node.meta.labels.get(key).is_none_or(|domain| domains.insert(domain) && domains.len() > most)
    })?;
    Ok((room.is_none() && !domains.is_empty()).then_some(domains.len()))
}
