use crate::framework::Patterns;
use crate::k8s::addons::ingress_nginx::{self, PREFIX};
use crate::rules::addons::ingress_controller::reads_nginx_prefix;
use crate::rules::prelude::*;

/// Other controllers' prefixes, and common misspellings of the right one.
const WRONG_PREFIXES: [&str; 8] = [
    "ingress.kubernetes.io",
    "ingress.nginx.kubernetes.io",
    "kubernetes.io",
    "nginx.com",
    "nginx.ingress.io",
    "nginx.ingress.k8s.io",
    "nginx.kubernetes.io",
    "nginx.org",
];

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NginxAnnotationIgnored {
    other_annotations: Patterns,
}

impl Rule for NginxAnnotationIgnored {
    const META: Meta = Meta {
        id: "nginx-annotation-ignored",
        group: Group::IngressNginx,
        kinds: &[&kind::INGRESS],
        needs: &[&kind::INGRESS_CLASS],
        reads_other_kinds: true,
        summary: "A setting for ingress-nginx has the wrong prefix, is misspelt or has been retired",
        why: "The setting has no effect, even if it is an access control. Charts set several controllers' annotations \
              at once, so nothing is reported where the right key is there too. Nor is a key that resembles no known \
              one, since forks add their own, nor any of `otherAnnotations`. The rule is silent where a controller runs \
              with its own `--annotations-prefix`.",
        remedy: "Remove the annotation.",
        example: example!(
            cluster =
                [object!("networking.k8s.io/v1", "IngressClass", "nginx"), "\n  controller: k8s.io/ingress-nginx"],
            start = "\napiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata:\n  name: admin",
            bad = "\n  annotations: {ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8}",
            good = "\n  annotations: {nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8}",
            end = "
spec:
  ingressClassName: nginx
  defaultBackend: {service: {name: admin, port: {number: 80}}}",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let annotations = object.metadata().get("annotations");
        let is_set = |name: &str| annotations.members().any(|(key, _)| key.split_once('/') == Some((PREFIX, name)));
        for (key, value) in annotations.members() {
            let Some(mistake) = Mistake::of(key, value.text()).filter(|_| !self.other_annotations.matches(key)) else {
                continue;
            };
            if matches!(mistake, Mistake::StandsFor(right) if is_set(right)) {
                continue;
            }
            if !reads_nginx_prefix(object, cx)? {
                return Ok(());
            }
            let start = format!("ingress-nginx does not read `{key}`");
            match mistake {
                Mistake::StandsFor(right) => out
                    .report(value, format!("{start}, so it has no effect; did you mean `{PREFIX}/{right}`?"))
                    .remedy(format!("Use `{PREFIX}/{right}`.")),
                Mistake::Retired => out.report(value, format!("{start} any more, so it has no effect.")),
                Mistake::Global => out
                    .report(value, format!("{start}: that setting exists only for the whole controller."))
                    .remedy("Set it in the controller's ConfigMap."),
            }
            .offending("");
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Mistake {
    /// With the setting that was meant.
    StandsFor(&'static str),
    Retired,
    Global,
}

impl Mistake {
    fn of(key: &str, value: &str) -> Option<Self> {
        let (prefix, name) = key.split_once('/')?;
        let known = || ingress_nginx::settings().find(|setting| *setting == name);
        if prefix != PREFIX {
            let is_wrong = WRONG_PREFIXES.contains(&prefix) || is_misspelling(prefix, PREFIX);
            let is_default = name == "ssl-redirect" && value == "true";
            return (is_wrong && !is_default)
                .then(|| known().or(ingress_nginx::replacement(name)))?
                .map(Self::StandsFor);
        }
        match known() {
            Some(_) => None,
            None if ingress_nginx::is_retired(name) => Some(Self::Retired),
            None if ingress_nginx::is_global(name) => Some(Self::Global),
            None => {
                let similar = ingress_nginx::settings().filter(|setting| is_misspelling(name, setting));
                let closest = similar.min_by_key(|setting| strsim::osa_distance(name, setting));
                ingress_nginx::replacement(name).or(closest).map(Self::StandsFor)
            }
        }
    }
}

fn is_misspelling(written: &str, right: &str) -> bool {
    const MOST_EDITS: usize = 2;
    let allowed = (right.len() / 6).min(MOST_EDITS);
    written.len().abs_diff(right.len()) <= MOST_EDITS
        && strsim::osa_distance(&written.to_ascii_lowercase().replace('_', "-"), right) <= allowed
}
