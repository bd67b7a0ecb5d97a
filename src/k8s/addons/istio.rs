//! Istio.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::json::At;
use crate::k8s::relations::{Link, Reference, Selection, each_at};
use crate::k8s::{Kind, Object, Selector, kind};

/// The label by which Gateways usually select their Pods.
pub const GATEWAY_LABEL: &str = "istio";

/// Tags a ServiceEntry or DestinationRule with the [`full_host`] of each host.
pub const HOST: &str = "istio-host";
/// Tags a VirtualService with each of its [`mesh_hosts`].
pub const MESH_HOST: &str = "mesh-host";
/// Tags a VirtualService with the key of each of its [`gateway_paths`].
pub const GATEWAY_PATH: &str = "gateway-path";
/// Tags a VirtualService with [`Destination::subset_key`] of each subset that gets traffic.
pub const SUBSET: &str = "subset";
/// Tags a Gateway with the key of each of its [`tls_hosts`].
pub const TLS_HOST: &str = "tls-host";

pub static KINDS: &[&Kind] =
    &[&GATEWAY, &VIRTUAL_SERVICE, &DESTINATION_RULE, &SERVICE_ENTRY, &WORKLOAD_ENTRY, &SIDECAR, &AUTHORIZATION_POLICY];

pub static GATEWAY: Kind = networking("Gateway", "gateways")
    .keeps(&["spec"])
    .refers(&[Reference::to(&kind::SECRET, "takes its certificate from").name("").found_by(credentials)])
    .selects(&[PODS])
    .tags(|gateway, file| tls_hosts(gateway).iter().for_each(|(_, key)| file(TLS_HOST, key)));

pub static VIRTUAL_SERVICE: Kind = networking("VirtualService", "virtualservices")
    .keeps(&["spec"])
    .refers(&[Reference::to(&GATEWAY, "is bound to").name("").found_by(gateways), DESTINATION])
    .tags(virtual_service_tags);

pub static DESTINATION_RULE: Kind = networking("DestinationRule", "destinationrules")
    .keeps(&["spec.host", "spec.subsets"])
    .refers(&[Reference::to(&kind::SERVICE, "sets the policy for").name("host").found_by(services)])
    .tags(|rule, file| file(HOST, &full_host(rule.spec().get("host").text(), rule.namespace())));

pub static SERVICE_ENTRY: Kind = networking("ServiceEntry", "serviceentries")
    .keeps(&["spec.hosts", "spec.ports", "spec.resolution"])
    .tags(|entry, file| {
        entry.spec().get("hosts").strings().for_each(|host| file(HOST, &full_host(host, entry.namespace())));
    });

pub static WORKLOAD_ENTRY: Kind = networking("WorkloadEntry", "workloadentries").keeps(&["spec.labels"]);

pub static SIDECAR: Kind = networking("Sidecar", "sidecars").keeps(&["spec.workloadSelector"]).selects(&[PODS]);

pub static AUTHORIZATION_POLICY: Kind =
    Kind::addon("security.istio.io", &["v1", "v1beta1"], "AuthorizationPolicy", "authorizationpolicies")
        .keeps(&["spec.selector"])
        .selects(&[PODS]);

static DESTINATION: Reference =
    Reference::to(&kind::SERVICE, "sends traffic to").name("host").part("port.number").found_by(services);

const PODS: Selection = Selection { target: &kind::POD, selector: pod_selector, spans_namespaces: true };

const fn networking(name: &'static str, plural: &'static str) -> Kind {
    Kind::addon("networking.istio.io", &["v1", "v1beta1", "v1alpha3"], name, plural)
}

/// The labels by which a Gateway, Sidecar or AuthorizationPolicy picks its Pods.
pub fn selector_field(object: &Object) -> At<'_> {
    match object.kind().name {
        "Gateway" => object.spec().get("selector"),
        "Sidecar" => object.spec().dig(&["workloadSelector", "labels"]),
        _ => object.spec().dig(&["selector", "matchLabels"]),
    }
}

/// The object's selector, reduced by [`template_selector`].
pub fn pod_selector(object: &Object) -> Option<Selector> {
    template_selector(selector_field(object))
}

/// A selector to match against Pod templates. It leaves out the labels that Istio, a Gateway's controller or Argo
/// Rollouts add to Pods and endpoints later. `None` if no label is left.
pub fn template_selector(labels: At<'_>) -> Option<Selector> {
    let is_added = |key: &str| {
        let domain = key.split_once('/').map_or("", |(domain, _)| domain);
        matches!(key, "kubernetes.io/hostname" | "rollouts-pod-template-hash")
            || matches!(domain, "topology.kubernetes.io" | "gateway.networking.k8s.io")
            || domain.ends_with("istio.io")
    };
    let kept = Selector::of_map(labels).0.into_iter().filter(|requirement| !is_added(&requirement.key));
    Some(Selector(kept.collect())).filter(|selector| !selector.is_empty())
}

/// The namespace and name of the Service that a host stands for. Only a name with no dot is expanded.
pub fn service_of<'a>(host: &'a str, namespace: &'a str) -> Option<(&'a str, &'a str)> {
    let Some((name, rest)) = host.split_once('.') else {
        return (host != "*" && !host.contains(':')).then_some((namespace, host));
    };
    let (namespace, rest) = rest.split_once('.')?;
    // Hosts under `clusterset.local` stand for Services that other clusters export.
    rest.strip_prefix("svc.").filter(|domain| *domain != "clusterset.local").map(|_| (namespace, name))
}

/// One spelling for each host, whatever the cluster's domain.
pub fn full_host(host: &str, namespace: &str) -> String {
    match service_of(host, namespace) {
        Some((namespace, name)) => format!("{name}.{namespace}.svc.cluster.local"),
        None => host.to_ascii_lowercase(),
    }
}

/// Where a VirtualService sends traffic or a copy of it, or the host of a DestinationRule.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub at: At<'a>,
    pub host: &'a str,
    namespace: &'a str,
}

impl<'a> Destination<'a> {
    /// The object's destinations, apart from those whose weight gives them no traffic.
    pub fn all(object: &'a Object) -> Vec<Self> {
        let mut places = Vec::new();
        for path in ["spec.http[].route", "spec.tcp[].route", "spec.tls[].route"] {
            each_at(object.root(), path, &mut |route| {
                let is_alone = route.items().len() == 1;
                let weighted = route.items().filter(|item| is_alone || item.get("weight").int().unwrap_or(0) > 0);
                places.extend(weighted.map(|item| item.get("destination")));
            });
        }
        for path in ["spec.http[].mirror", "spec.http[].mirrors[].destination", "spec"] {
            each_at(object.root(), path, &mut |place| places.push(place));
        }
        let namespace = object.namespace();
        places.into_iter().filter_map(|at| Some(Self { at, host: at.get("host").non_empty()?, namespace })).collect()
    }

    pub fn service(self) -> Option<(&'a str, &'a str)> {
        service_of(self.host, self.namespace)
    }

    pub fn service_link(self, object: &'a Object) -> Option<Link<'a>> {
        self.service().map(|(namespace, name)| Link { namespace, name, ..DESTINATION.link(object, self.at) })
    }

    pub fn full_host(self) -> String {
        full_host(self.host, self.namespace)
    }

    pub fn subset_key(self, subset: &str) -> String {
        format!("{} {subset}", self.full_host())
    }
}

fn services<'a>(reference: &'static Reference, object: &'a Object, visit: &mut dyn FnMut(Link<'a>)) {
    let links = Destination::all(object).into_iter().filter_map(|destination| destination.service_link(object));
    links.for_each(|link| visit(Link { verb: reference.verb, ..link }));
}

/// A name is `name`, `namespace/name`, `./name`, or the older `name.namespace` with any ending.
fn gateways<'a>(reference: &'static Reference, service: &'a Object, visit: &mut dyn FnMut(Link<'a>)) {
    let matches = ["spec.http[].match[].gateways[]", "spec.tcp[].match[].gateways[]", "spec.tls[].match[].gateways[]"];
    for path in ["spec.gateways[]"].into_iter().chain(matches) {
        each_at(service.root(), path, &mut |at| {
            let link = reference.link(service, at);
            match (link.name.split_once('/'), link.name.split_once('.')) {
                _ if link.name == "mesh" => {}
                (Some((".", name)), _) => visit(Link { name, ..link }),
                (Some((namespace, name)), _) => visit(Link { namespace, name, ..link }),
                (None, Some((name, rest))) => {
                    visit(Link { namespace: rest.split('.').next().unwrap_or(rest), name, ..link });
                }
                (None, None) => visit(link),
            }
        });
    }
}

/// Whether sidecars follow a VirtualService, and not only gateways.
pub fn is_for_mesh(service: &Object) -> bool {
    let gateways = service.spec().get("gateways");
    gateways.items().len() == 0 || gateways.strings().any(|name| name == "mesh")
}

/// The hosts whose HTTP traffic it routes for every sidecar. One that is only for some ports or callers has none.
pub fn mesh_hosts(service: &Object) -> impl Iterator<Item = At<'_>> {
    let is_narrow = |condition: At<'_>| {
        ["port", "sourceLabels", "sourceNamespace", "gateways"].iter().any(|key| condition.get(key).exists())
    };
    let is_for_all =
        |route: At<'_>| route.get("match").items().len() == 0 || !route.get("match").items().all(is_narrow);
    let claims_hosts = is_for_mesh(service) && service.spec().get("http").items().any(is_for_all);
    service.spec().get("hosts").items().filter(move |_| claims_hosts)
}

/// Each path that it matches with no other condition, with a key for each gateway and host.
pub fn gateway_paths(service: &Object) -> Vec<(At<'_>, String)> {
    const MOST_KEYS: usize = 256;
    let mut paths = Vec::new();
    each_at(service.root(), "spec.http[].match[]", &mut |condition| {
        if condition.members().all(|(key, _)| matches!(key, "uri" | "name")) {
            paths.extend(condition.get("uri").members());
        }
    });
    let gateways = service.spec().get("gateways").strings().filter(|name| *name != "mesh").map(|name| {
        let name = name.trim_start_matches("./");
        if name.contains(['/', '.']) { name.to_owned() } else { format!("{}/{name}", service.namespace()) }
    });
    let places = gateways.flat_map(|gateway| {
        let hosts = service.spec().get("hosts").strings();
        hosts.map(move |host| format!("{gateway} {}", full_host(host, service.namespace())))
    });
    let places: Vec<_> = places.take(MOST_KEYS).collect();
    let keys = paths
        .into_iter()
        .flat_map(|(how, path)| places.iter().map(move |place| (path, format!("{place} {how} {}", path.text()))));
    keys.take(MOST_KEYS).collect()
}

fn virtual_service_tags(service: &Object, file: &mut dyn FnMut(&'static str, &str)) {
    gateway_paths(service).iter().for_each(|(_, key)| file(GATEWAY_PATH, key));
    mesh_hosts(service).for_each(|host| file(MESH_HOST, &full_host(host.text(), service.namespace())));
    for destination in Destination::all(service) {
        if let Some(subset) = destination.at.get("subset").non_empty() {
            file(SUBSET, &destination.subset_key(subset));
        }
    }
}

/// Splits a server's `host` or `namespace/host`. The namespace is the one whose VirtualServices may use it, or `*`.
pub fn server_host<'a>(host: &'a str, gateway: &'a Object) -> (&'a str, &'a str) {
    match host.split_once('/') {
        Some((".", host)) => (gateway.namespace(), host),
        split => split.unwrap_or(("*", host)),
    }
}

/// Each host of a TLS server, with a key. Of two servers with the same key, Istio drops the later. Plain HTTP servers
/// are left out, since Istio merges them.
pub fn tls_hosts(gateway: &Object) -> Vec<(At<'_>, String)> {
    // Hashed, since a large selector would otherwise be copied for each host.
    let selector = FixedState::default().hash_one(Selector::of_map(selector_field(gateway)).to_string());
    let mut hosts = Vec::new();
    for server in gateway.spec().get("servers").items() {
        let (port, bind) = (server.get("port"), server.get("bind").text());
        let is_tls = ["HTTPS", "TLS"].iter().any(|name| port.get("protocol").text().eq_ignore_ascii_case(name));
        let Some(number) = port.get("number").int().filter(|_| is_tls) else { continue };
        hosts.extend(server.get("hosts").items().map(|at| {
            let (namespace, host) = server_host(at.text(), gateway);
            (at, format!("{selector} {bind}:{number} {namespace}/{host}"))
        }));
    }
    hosts
}

/// The Secrets are in the namespace of the gateway's Pods, which the Gateway does not name, so the links have none. A
/// name with a slash is skipped, since it does not name a Secret there.
fn credentials<'a>(reference: &'static Reference, gateway: &'a Object, visit: &mut dyn FnMut(Link<'a>)) {
    each_at(gateway.root(), "spec.servers[].tls", &mut |tls| {
        if matches!(tls.get("mode").text(), "SIMPLE" | "MUTUAL" | "OPTIONAL_MUTUAL") {
            let names = tls.get("credentialNames").items().chain([tls.get("credentialName")]);
            for name in names.filter(|name| !name.text().contains('/')) {
                visit(Link { namespace: "", ..reference.link(gateway, name) });
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn gateways_times_hosts_times_paths_give_a_bounded_number_of_keys() {
        let names = |prefix: &str| Vec::from_iter((0..2000).map(|n| format!("{prefix}{n}")));
        let conditions = Vec::from_iter(names("/").iter().map(|path| json!({"uri": {"exact": path}})));
        let spec = json!({"gateways": names("edge-"), "hosts": names("shop.example"), "http": [{"match": conditions}]});
        let service = Object::with_kind(json!({"spec": spec}).into(), &VIRTUAL_SERVICE, "shop");
        let keys = gateway_paths(&service);
        assert_eq!((keys.len(), keys[0].1.as_str()), (256, "shop/edge-0 shop.example0 exact /0"));
    }
}
