//! Which Prometheus, agent or ruler takes a monitor or a rule.

use crate::cluster::View;
use crate::cluster::digest::Custom;
use crate::k8s::Selector;
use crate::k8s::addons::prometheus_operator::{searched_namespaces, selectors_of};
use crate::rules::prelude::*;

pub type Server<'a> = Stored<'a, Custom>;

/// All that could take an object of this kind. An `Err` ends them if there may be more.
pub fn candidates<'a>(object: &Object, cluster: View<'a>) -> impl Iterator<Item = Known<Server<'a>>> + use<'a> {
    const MOST_SERVERS: usize = 500;
    let (kinds, ..) = selectors_of(object.kind());
    kinds.into_iter().flat_map(move |kind| cluster.objects(kind).all("").at_most(MOST_SERVERS))
}

/// `None` if it takes nothing of this kind.
pub fn label_selector(server: Server<'_>, object: &Object) -> Option<Selector> {
    Selector::of(server.object().spec().get(selectors_of(object.kind()).1))
}

/// With no selector for namespaces it looks only in its own.
pub fn looks_in_namespace_of(server: Server<'_>, object: &Object, cluster: View<'_>) -> Known<bool> {
    match Selector::of(server.object().spec().get(selectors_of(object.kind()).2)) {
        Some(selector) => cluster.selects_namespace(&selector, object.namespace()),
        None => Ok(*server.meta.namespace == object.namespace()),
    }
}

pub fn takes(server: Server<'_>, object: &Object, cluster: View<'_>) -> Known<bool> {
    let fits = label_selector(server, object).is_some_and(|selector| selector.matches(&object.labels()));
    Ok(fits && looks_in_namespace_of(server, object, cluster)?)
}

/// All that take it.
pub fn taking<'a>(object: &Object, cluster: View<'a>) -> Known<Vec<Server<'a>>> {
    let mut servers = Vec::new();
    for server in candidates(object, cluster) {
        if takes(server?, object, cluster)? {
            servers.push(server?);
        }
    }
    Ok(servers)
}

pub fn ignores_namespace_selectors(server: Server<'_>) -> bool {
    server.object().spec().get("ignoreNamespaceSelectors").is_true()
}

/// Where the monitor's targets are looked for, as far as the servers are known. An empty name stands for all.
pub fn target_namespaces<'m>(monitor: &'m Object, cluster: View<'_>) -> Vec<&'m str> {
    let mut namespaces = searched_namespaces(monitor);
    if namespaces != [monitor.namespace()] {
        let servers = taking(monitor, cluster.cached()).unwrap_or_default();
        let ignoring = servers.iter().filter(|server| ignores_namespace_selectors(**server)).count();
        if ignoring > 0 && ignoring == servers.len() {
            namespaces.clear();
        }
        namespaces.extend((ignoring > 0).then_some(monitor.namespace()));
    }
    namespaces
}

/// "Prometheus `main`", or at admission "a Prometheus in another namespace".
pub fn described(server: Server<'_>, cx: &Context<'_>) -> String {
    if cx.may_name_objects_of(&server.meta.namespace) {
        server.meta.to_string()
    } else {
        format!("a {} in another namespace", server.meta.kind.name)
    }
}
