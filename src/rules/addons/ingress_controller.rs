//! Which controller serves an Ingress, so that a rule about one controller's annotations judges only its own.

use crate::cluster::digest::IngressClass;
use crate::k8s::addons::ingress_nginx;
use crate::k8s::addons::installation::INGRESS_NGINX;
use crate::k8s::ingress;
use crate::rules::prelude::*;

pub fn is_ingress_nginx(ingress: &Object, cx: &Context<'_>) -> Known<bool> {
    // NGINX's own controller calls its class `nginx` too, and has another prefix.
    let uses = |prefix: &str| ingress.metadata().get("annotations").members().any(|(key, _)| key.starts_with(prefix));
    let looks_like_it = ingress::class(ingress).text() == "nginx" && uses(ingress_nginx::PREFIX) && !uses("nginx.org/");
    is_served_by("k8s.io/ingress-nginx", looks_like_it, ingress, cx)
}

/// Whether ingress-nginx serves it, and no such controller is known to read another prefix of annotations.
pub fn reads_nginx_prefix(ingress: &Object, cx: &Context<'_>) -> Known<bool> {
    Ok(is_ingress_nginx(ingress, cx)? && cx.cluster.installations(INGRESS_NGINX).next().is_none())
}

pub fn is_traefik(ingress: &Object, cx: &Context<'_>) -> Known<bool> {
    is_served_by("traefik.io/ingress-controller", ingress::class(ingress).text() == "traefik", ingress, cx)
}

/// `looks_like_it` decides only where no IngressClass of that name is seen. Second installations add to the
/// controller's name.
fn is_served_by(controller: &str, looks_like_it: bool, ingress: &Object, cx: &Context<'_>) -> Known<bool> {
    match cx.cluster.table::<IngressClass>().resolve(ingress::class(ingress).text()) {
        Ok(Some(class)) => Ok(class.controller.starts_with(controller)),
        Err(unknown) if unknown.is_outage() => Err(unknown),
        _ if looks_like_it => Ok(true),
        other => other.map(|_| false),
    }
}
