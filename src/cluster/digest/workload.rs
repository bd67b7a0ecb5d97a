//! Pods, and the kinds that make them, in one shape.

use std::sync::Arc;

use super::{Digest, PodShape};
use crate::cluster::relations::file_selector;
use crate::cluster::shared::{Pool, share_labels};
use crate::cluster::{Entry, Stored, View};
use crate::json::Text;
use crate::k8s::addons::installation::Installation;
use crate::k8s::addons::istio;
use crate::k8s::{Colocation, ConfigUse, Kind, Labels, Object, Placement, PodLike, Selector, kind, rollout};

/// Keep this small, and put what the Pods of one workload have in common into [`PodShape`].
pub struct Workload {
    /// The labels of the Pod or the template.
    pub pod_labels: Labels,
    pub shape: Arc<PodShape>,
    /// For a Pod that has its Node, only that name.
    pub placement: Arc<Placement>,
    claims: Option<Box<Claims>>,
    /// A Pod or Job that has run to its end.
    pub finished: bool,
    /// A Pod whose status says that it is not ready.
    pub is_unready: bool,
    /// `None` for a Pod.
    pub controller: Option<Box<Controller>>,
}

/// Behind a pointer, since most Pods have none.
struct Claims(Box<[Text]>);

pub struct Controller {
    /// `None` for a DaemonSet.
    pub replicas: Option<i64>,
    /// `None` for a CronJob, and for a Job in a file.
    pub selector: Option<Selector>,
    pub is_hook: bool,
    pub waits_for_new_pod: bool,
    pub colocation: Colocation,
    /// The number of a StatefulSet's first Pod.
    pub first_ordinal: i64,
    /// The names of a StatefulSet's claim templates.
    pub claim_templates: Box<[Text]>,
    /// Each ConfigMap and key that its Pods cannot start without. Empty if another workload made it.
    pub config_keys: Box<[(Text, Text)]>,
    serves_classless_ingresses: bool,
    /// The add-on that it runs, if rules depend on how that is set up.
    installation: Option<Box<Installation>>,
}

impl Workload {
    /// Tags, with no value, what no other workload made: a Deployment, but not its ReplicaSets and Pods.
    pub const TOP_LEVEL: &'static str = "top";
    /// Tags a long-running workload or Pod with the `Port::host_key` of each host port. A DaemonSet is tagged, and its
    /// Pods are not.
    pub const HOLDS_HOST_PORT: &'static str = "host-port";
    /// Tags, with no value, an ingress-nginx that takes the Ingresses that have no class.
    pub const SERVES_CLASSLESS: &'static str = "serves-classless";
    /// Tags the workload of an add-on with [`Installation::addon`].
    const RUNS_ADDON: &'static str = "runs-addon";
    /// Tags, with no value, a top-level workload whose Pods have the label that Istio's gateways go by.
    pub const ISTIO_GATEWAY: &'static str = "istio-gateway";
    /// For `find_selecting`: a top-level workload whose author chose its selector, so not a Job.
    pub const SELECTS: &'static str = "selects";

    /// Whether it has finished or is scaled to nothing.
    pub fn is_idle(&self) -> bool {
        self.finished || self.controller.as_ref().is_some_and(|controller| controller.replicas == Some(0))
    }

    /// The claims that its volumes name.
    pub fn claims(&self) -> &[Text] {
        self.claims.as_ref().map_or(&[], |claims| &claims.0)
    }

    pub fn selector(&self) -> Option<&Selector> {
        self.controller.as_ref()?.selector.as_ref()
    }

    fn installation(&self) -> Option<&Installation> {
        self.controller.as_ref()?.installation.as_deref()
    }
}

impl<'a> View<'a> {
    /// How an add-on is set up, for each of its workloads that happens to be held.
    pub fn installations(self, addon: &str) -> impl Iterator<Item = &'a Installation> + use<'a> {
        let workloads = self.cached().table::<Workload>().tagged("", Workload::RUNS_ADDON, addon).seen();
        workloads.filter_map(|workload| workload.digest.installation())
    }
}

impl Digest for Workload {
    const KINDS: &'static [&'static Kind] = kind::WORKLOADS;
    const IS_OF_WORKLOADS: bool = true;

    fn of(object: &Object) -> Self {
        static SHAPES: Pool<PodShape> = Pool::new();
        static PLACEMENTS: Pool<Placement> = Pool::new();
        let pod = object.pod().unwrap_or(PodLike { metadata: object.spec().get(""), spec: object.spec().get("") });
        let is_pod = object.is(&kind::POD);
        let placement = match pod.spec.get("nodeName").non_empty() {
            Some(node_name) if is_pod => Placement { node_name: node_name.into(), ..Placement::default() },
            _ => Placement::of(&pod),
        };
        let pod_labels = share_labels(pod.labels());
        let claims = pod.volumes().filter_map(|volume| volume.dig(&["persistentVolumeClaim", "claimName"]).non_empty());
        let claims: Box<[Text]> = claims.map(Text::from).collect();
        Self {
            pod_labels,
            shape: SHAPES.share(PodShape::of(&pod)),
            placement: PLACEMENTS.share(placement),
            claims: (!claims.is_empty()).then(|| Box::new(Claims(claims))),
            finished: object.has_finished(),
            is_unready: is_pod && object.is_unready(),
            controller: (!is_pod).then(|| Box::new(Controller::of(object, &pod))),
        }
    }

    fn selected_by<'a>(&'a self, _: &'a Entry) -> &'a Labels {
        &self.pod_labels
    }

    fn tags(&self, meta: &Entry, file: &mut dyn FnMut(&'static str, &str)) {
        if !meta.is_managed() {
            file(Self::TOP_LEVEL, "");
            if let Some(installation) = self.installation() {
                file(Self::RUNS_ADDON, installation.addon());
            }
            if self.pod_labels.get(istio::GATEWAY_LABEL).is_some_and(|role| !matches!(role, "pilot" | "istiod")) {
                file(Self::ISTIO_GATEWAY, "");
            }
            if let Some(selector) = self.selector().filter(|_| meta.kind != &kind::JOB) {
                file_selector(selector, Self::SELECTS, file);
            }
        }
        let maker = meta.controller.as_ref().and_then(|owner| owner.workload_kind());
        let is_brief = meta.kind.is_batch() || maker.is_some_and(Kind::is_batch);
        if !is_brief && !self.is_idle() && !meta.deleting && maker != Some(&kind::DAEMON_SET) {
            self.shape.host_ports().for_each(|port| file(Self::HOLDS_HOST_PORT, &port.host_key()));
        }
        if self.controller.as_ref().is_some_and(|controller| controller.serves_classless_ingresses) {
            file(Self::SERVES_CLASSLESS, "");
        }
    }
}

impl Stored<'_, Workload> {
    /// Whether it is at the top level, and neither finished nor being deleted.
    pub fn is_active_top_level(&self) -> bool {
        !self.meta.is_managed() && !self.finished && !self.meta.deleting
    }
}

impl Controller {
    pub fn of(object: &Object, pod: &PodLike<'_>) -> Self {
        let mut config_keys = Vec::new();
        if !object.is_managed() {
            ConfigUse::each(object, |used| {
                let keys = used.keys().filter(|_| used.kind == &kind::CONFIG_MAP);
                config_keys.extend(keys.map(|key| (used.name.text().into(), key.text().into())));
            });
        }

        Self {
            replicas: object.replicas(),
            first_ordinal: object.first_ordinal(),
            serves_classless_ingresses: serves_classless_ingresses(pod),
            installation: Installation::of(pod, object.namespace()).map(Box::new),
            is_hook: object.is_hook(),
            waits_for_new_pod: rollout::waits_for_new_pod(object, object.replicas().unwrap_or(1)),
            colocation: Colocation::of(pod),
            selector: object.pod_selector(),
            claim_templates: object.claim_template_names().map(Text::from).collect(),
            config_keys: config_keys.into(),
        }
    }
}

fn serves_classless_ingresses(pod: &PodLike<'_>) -> bool {
    let mut flags = pod.containers().flat_map(|container| container.at.get("args").strings());
    flags.any(|flag| matches!(flag, "--watch-ingress-without-class" | "--watch-ingress-without-class=true"))
}
