//! Lookups that several of Istio's rules share.

use crate::cluster::digest::{Custom, Workload};
use crate::k8s::addons::istio::{self, GATEWAY_LABEL, HOST, WORKLOAD_ENTRY};
use crate::k8s::{Kind, Labels, Selector, hostname};
use crate::rules::networking::selection::{find_selected, is_judged_itself};
use crate::rules::prelude::*;

/// Bounds the searches that no index serves.
const OBJECTS_TRIED: usize = 500;

/// The first wanted ServiceEntry or DestinationRule whose host is this one, or a wildcard over it.
pub fn find_for_host<'a>(
    kind: &'static Kind,
    full_host: &str,
    cx: &Context<'a>,
    mut wanted: impl FnMut(&Stored<'a, Custom>) -> bool,
) -> Known<Option<Stored<'a, Custom>>> {
    let mut answer = Ok(None);
    for host in hostname::with_wildcards(full_host) {
        answer = cx.cluster.objects(kind).tagged("", HOST, &host).find(&mut wanted);
        if matches!(answer, Ok(Some(_))) {
            break;
        }
    }
    answer
}

/// Whether an east-west gateway shows that other clusters add Services and Pods.
pub fn spans_clusters(cx: &Context<'_>) -> bool {
    cx.cluster.cached().table::<Workload>().labelled("", GATEWAY_LABEL, "eastwestgateway").has_any()
}

/// The workloads that a Gateway's selector is seen to pick, in any namespace.
pub fn gateway_workloads<'a>(gateway: &Object, cx: &Context<'a>) -> Vec<Stored<'a, Workload>> {
    let Some(selector) = istio::pod_selector(gateway) else { return Vec::new() };
    let selected = cx.cluster.cached().table::<Workload>().selected("", &selector).seen().take(OBJECTS_TRIED);
    selected.filter(|workload| is_judged_itself(workload, cx.cluster)).collect()
}

/// Whether a Pod, a template or a virtual machine has these labels, or a custom resource may make one that does.
/// An empty namespace stands for all.
pub fn may_select(namespace: &str, selector: &Selector, cx: &Context<'_>) -> Known<bool> {
    let found = find_selected(cx.cluster, namespace, selector, |workload| !workload.finished);
    if matches!(found, Ok(Some(_))) || cx.cluster.selects_custom_pods(namespace, selector) {
        return Ok(true);
    }
    let is_selected = |machine: &Stored<'_, Custom>| {
        selector.matches(&machine.meta.labels) || selector.matches(&Labels::of(machine.object().spec().get("labels")))
    };
    let machines = cx.cluster.cached().objects(&WORKLOAD_ENTRY).all(namespace);
    for machine in machines.seen_at_most(OBJECTS_TRIED) {
        if is_selected(&machine?) {
            return Ok(true);
        }
    }
    Ok(found?.is_some())
}

/// Whether an operator is likely to make Pods with these labels: one of its resources is named in them, or
/// installs Istio's gateways.
pub fn awaits_operator_pods(namespace: &str, selector: &Selector, cx: &Context<'_>) -> bool {
    let may_make_them = |custom: Stored<'_, Custom>| {
        let is_named = |(_, value): (&str, &str)| {
            value.strip_prefix(custom.name()).is_some_and(|ending| ending.is_empty() || ending.starts_with('-'))
        };
        custom.meta.kind.name == "IstioOperator"
            || custom.may_make_pods() && custom.pod_labels.is_empty() && selector.required_labels().any(is_named)
    };
    cx.cluster.custom_tables().flat_map(|table| table.all(namespace).seen().take(OBJECTS_TRIED)).any(may_make_them)
}
