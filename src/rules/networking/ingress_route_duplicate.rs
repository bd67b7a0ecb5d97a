use crate::cluster::WhyUnknown;
use crate::cluster::digest::{Ingress, IngressClass};
use crate::framework::Patterns;
use crate::k8s::ingress::{self, Route};
use crate::rules::prelude::*;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IngressRouteDuplicate {
    dedicated_classes: Patterns,
}

impl Default for IngressRouteDuplicate {
    fn default() -> Self {
        let classes = [
            "alb",
            "gce",
            "gce-*",
            "tailscale",
            "*.aws/alb",
            "eks.amazonaws.com/alb",
            "k8s.io/ingress-gce",
            "tailscale.com/*",
        ];
        Self { dedicated_classes: Patterns::new(classes) }
    }
}

impl Rule for IngressRouteDuplicate {
    const META: Meta = Meta {
        id: "ingress-route-duplicate",
        group: Group::Networking,
        kinds: &[&kind::INGRESS],
        needs: &[&kind::INGRESS, &kind::INGRESS_CLASS],
        summary: "Two Ingresses of one class claim the same host and path",
        why: "The controller picks one, usually the older, and the other gets no traffic. Canaries, different path \
              types, and routes that annotations keep apart, such as Traefik's entry points, are not reported. \
              `dedicatedClasses` are the classes or controllers that give each Ingress a load balancer of its own, \
              unless an annotation puts two in one group.",
        remedy: "Change the host or path of one, or delete the one that is no longer wanted.",
        example: example!(
            cluster = [
                object!("networking.k8s.io/v1", "Ingress", "web"),
                "
  ingressClassName: edge
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}"
            ],
            start = [
                object!("networking.k8s.io/v1", "Ingress", "staging"),
                "
  ingressClassName: edge
  rules:"
            ],
            bad = "
  - host: shop.example.com",
            good = "
  - host: staging.example.com",
            end = "
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: staging, port: {number: 80}}}}",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let Some(distinction) = ingress::route_distinction(object) else { return Ok(()) };
        let classes = cx.cluster.cached().table::<IngressClass>();
        let written = ingress::class(object).text();
        // Files seldom hold the class, and its name then stands for it.
        let class = match classes.resolve(written) {
            Err(unknown) if unknown.why == WhyUnknown::NotGiven => None,
            class => class?,
        };
        let name = class.map_or(written, |class| class.name());
        let is_dedicated = self.dedicated_classes.matches(name)
            || class.is_some_and(|class| self.dedicated_classes.matches(&class.controller));
        if is_dedicated && !distinction.contains("/group.name=") {
            return Ok(());
        }
        let competes = |other: &Stored<'a, Ingress>| {
            let same_class =
                || other.class == name || other.class.is_empty() && class.is_some_and(|class| class.is_default);
            !other.meta.is(object)
                && !other.meta.deleting
                && other.route_distinction.as_ref() == Some(&distinction)
                && same_class()
        };
        for route in Route::all(object) {
            let key = route.key();
            let other = match cx.cluster.table::<Ingress>().tagged("", Ingress::ROUTE, &key).find(competes) {
                Ok(Some(other)) => other.meta,
                other => {
                    out.note(other.map(drop));
                    continue;
                }
            };
            let is_in_same_namespace = *other.namespace == object.namespace();
            let other_name =
                if is_in_same_namespace { other.to_string() } else { "An Ingress in another namespace".to_owned() };
            let host = if route.host.is_empty() { "every host".to_owned() } else { format!("`{}`", route.host) };
            let message = format!(
                "{other_name} has the same class and also claims `{}` on {host}, so only one of the two will get that \
                 traffic.",
                route.path()
            );
            let draft = out.report(route.at, message).offending(format_args!("{name} {key}"));
            if !is_in_same_namespace {
                draft.elsewhere(format!("It is `{}` in `{}`.", other.name, other.namespace));
            }
        }
        Ok(())
    }
}
