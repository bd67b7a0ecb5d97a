use super::mesh::gateway_workloads;
use crate::cluster::digest::Custom;
use crate::k8s::addons::istio::{
    self, GATEWAY, GATEWAY_PATH, HOST, MESH_HOST, SERVICE_ENTRY, TLS_HOST, VIRTUAL_SERVICE,
};
use crate::rules::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct IstioHostConflict {}

impl Rule for IstioHostConflict {
    const META: Meta = Meta {
        id: "istio-host-conflict",
        group: Group::Istio,
        kinds: &[&VIRTUAL_SERVICE, &GATEWAY, &SERVICE_ENTRY],
        needs: &[&VIRTUAL_SERVICE, &GATEWAY, &SERVICE_ENTRY],
        reads_other_kinds: true,
        summary: "Two VirtualServices, Gateways or ServiceEntries claim one host",
        why: "Istio follows the older and ignores the other. VirtualServices clash on a host in the mesh, and on an equal \
              path of one host on a gateway. Those that `exportTo` keeps apart, or that match only some ports or \
              callers, are not reported. Gateways with equal selectors clash on a TLS host and port. ServiceEntries of \
              one namespace clash on a host and port if their `resolution` differs. The webhook allows for deployment \
              tools, which create a renamed object before they delete the old one.",
        remedy: "Merge the two, or leave the host to one of them.",
        example: example!(
            cluster = [
                object!("networking.istio.io/v1", "VirtualService", "shop"),
                "\n  hosts: [shop]\n  http: [{route: [{destination: {host: shop}}]}]"
            ],
            start = [object!("networking.istio.io/v1", "VirtualService", "shop-api")],
            bad = "\n  hosts: [shop.default.svc.cluster.local]",
            good = "\n  hosts: [shop-api]",
            end = "\n  http: [{match: [{uri: {prefix: /api}}], route: [{destination: {host: shop-api}}]}]",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let (tag, claims, place) = if object.is(&GATEWAY) {
            (TLS_HOST, istio::tls_hosts(object), "on this port of the same Pods too")
        } else if object.is(&SERVICE_ENTRY) {
            let hosts = object
                .spec()
                .get("hosts")
                .items()
                .map(|host| (host, istio::full_host(host.text(), object.namespace())));
            (HOST, hosts.collect(), "with another `resolution`")
        } else {
            let hosts = istio::mesh_hosts(object).map(|host| (host, istio::full_host(host.text(), object.namespace())));
            (MESH_HOST, hosts.collect(), "in the mesh too")
        };
        let paths =
            istio::gateway_paths(object).into_iter().map(|path| (GATEWAY_PATH, path, "on this gateway and host too"));
        let claims = claims.into_iter().map(|claim| (tag, claim, place)).chain(paths);
        let is_rival = |other: &Stored<'a, Custom>| {
            !other.meta.is(object)
                && !other.meta.deleting
                && !cx.may_replace(object, other.object())
                && if object.is(&GATEWAY) {
                    share_pods(object, other.object(), cx)
                } else if object.is(&SERVICE_ENTRY) {
                    resolve_differently(object, other.object())
                } else {
                    share_callers(object, other.object())
                }
        };
        for (tag, (host, key), place) in claims {
            let rival = match cx.cluster.objects(object.kind()).tagged("", tag, &key).find(is_rival) {
                Ok(Some(rival)) => rival.meta,
                other => {
                    out.note(other.map(drop));
                    continue;
                }
            };
            let is_beside = *rival.namespace == object.namespace();
            let name =
                if is_beside { rival.to_string() } else { format!("A {} in another namespace", rival.kind.name) };
            let message = format!("{name} claims `{}` {place}, so Istio will ignore one of the two.", host.text());
            let draft = out.report(host, message);
            if !is_beside {
                draft.elsewhere(format!("It is `{}/{}`.", rival.namespace, rival.name));
            }
        }
        Ok(())
    }
}

fn resolve_differently(first: &Object, second: &Object) -> bool {
    fn resolution(entry: &Object) -> &str {
        entry.spec().get("resolution").non_empty().unwrap_or("NONE")
    }
    fn ports(entry: &Object) -> impl Iterator<Item = i64> {
        const MOST_PORTS: usize = 64;
        entry.spec().get("ports").items().take(MOST_PORTS).filter_map(|port| port.get("number").int())
    }
    first.namespace() == second.namespace()
        && resolution(first) != resolution(second)
        && ports(first).any(|port| ports(second).any(|other| other == port))
}

/// Whether some namespace sees both VirtualServices.
fn share_callers(first: &Object, second: &Object) -> bool {
    fn exported_to(service: &Object) -> Vec<&str> {
        let listed = service.spec().get("exportTo").strings();
        listed.map(|namespace| if namespace == "." { service.namespace() } else { namespace }).collect()
    }
    let (first, second) = (exported_to(first), exported_to(second));
    let is_public = |namespaces: &[&str]| namespaces.is_empty() || namespaces.contains(&"*");
    // A private VirtualService overrides a public one in its own namespaces, which is how a team takes over a host.
    match (is_public(&first), is_public(&second)) {
        (false, false) => first.iter().any(|namespace| second.contains(namespace)),
        (first_is_public, second_is_public) => first_is_public == second_is_public,
    }
}

/// Where each namespace has gateway Pods of its own, Istio is probably set to keep a Gateway to its namespace.
fn share_pods(first: &Object, second: &Object, cx: &Context<'_>) -> bool {
    let workloads = gateway_workloads(first, cx);
    let has_pods = |gateway: &Object| workloads.iter().any(|workload| *workload.meta.namespace == gateway.namespace());
    first.namespace() == second.namespace() || !(has_pods(first) && has_pods(second))
}
