use crate::cluster::digest::Workload;
use crate::k8s::Labels;
use crate::rules::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct WorkloadSelectorOverlap {}

const OUTCOME: &str = "logs, exec and autoscaler metrics will mix the two workloads up";

impl Rule for WorkloadSelectorOverlap {
    const META: Meta = Meta {
        id: "workload-selector-overlap",
        group: Group::Workloads,
        when: When::Created,
        kinds: kind::CONTROLLERS,
        needs: kind::WORKLOADS,
        summary: "A workload's selector also matches another workload's Pods",
        why: "The controllers do not fight, but `kubectl logs`, `exec` and `port-forward` may pick the wrong Pod, \
              and an autoscaler averages over both. Selectors are immutable, so only a new workload is judged at \
              admission. A Deployment's own ReplicaSets, a canary (by its name or labels), Helm and Argo CD hooks, \
              and workloads that are finished or scaled to zero pass.",
        remedy: "Give each workload a label of its own, such as `app.kubernetes.io/component`, in both selector and \
              template.",
        example: example!(
            cluster = [
                object!("apps/v1", "Deployment", "web"),
                "
  selector: {matchLabels: {app: shop, component: web}}
  template:
    metadata: {labels: {app: shop, component: web}}
    spec:
      containers: [{name: app, image: 'nginx:1.27'}]"
            ],
            start = [object!("apps/v1", "Deployment", "worker")],
            bad = "
  selector: {matchLabels: {app: shop}}",
            good = "
  selector: {matchLabels: {app: shop, component: worker}}",
            end = "
  template:
    metadata: {labels: {app: shop, component: worker}}
    spec:
      containers: [{name: app, image: 'nginx:1.27'}]",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let Some(pod) = object.pod() else { return Ok(()) };
        let (labels, namespace) = (pod.labels(), object.namespace());
        if labels.is_empty() || !has_pods_of_its_own(object) || is_exempt(object.name(), &labels) {
            return Ok(());
        }
        let overlaps = |other: &Stored<'a, Workload>| {
            let runs = other
                .controller
                .as_ref()
                .is_some_and(|controller| controller.replicas != Some(0) && !controller.is_hook);
            runs && other.is_active_top_level() && !other.meta.is(object) && !is_exempt(other.name(), &other.pod_labels)
        };
        // The search uses the cache, and only the workload that it finds is confirmed by a live read.
        let workloads = cx.cluster.cached().table::<Workload>();
        let confirm = |overlapping: Stored<'a, Workload>| {
            cx.cluster.named(overlapping.meta.kind).get(namespace, overlapping.name())
        };
        if let Some(selector) = object.pod_selector().filter(|_| !object.kind().is_batch()) {
            let controllers = workloads.selected(namespace, &selector).seen();
            if let Some(overlapping) = controllers.take_while(|other| other.controller.is_some()).find(overlaps)
                && confirm(overlapping)?.is_some()
            {
                let message = format!("`{selector}` also selects the Pods of {}, so {OUTCOME}.", overlapping.meta);
                out.report(object.spec().get("selector"), message);
                return Ok(());
            }
        }
        let selects = |other: &Stored<'a, Workload>| other.selector().is_some_and(|selector| selector.matches(&labels));
        let overlapping = workloads
            .find_selecting(namespace, Workload::SELECTS, &labels, |other| selects(other) && overlaps(other))?;
        if let Some(overlapping) = overlapping
            && confirm(overlapping)?.is_some()
        {
            let message = format!("The selector of {} also matches these labels, so {OUTCOME}.", overlapping.meta);
            out.report(pod.metadata.get("labels"), message);
        }
        Ok(())
    }
}

fn has_pods_of_its_own(object: &Object) -> bool {
    let is_made = object.is_managed();
    let is_over = object.replicas() == Some(0) || object.has_finished();
    !is_made && !is_over && !object.is_hook()
}

/// A canary is meant to share its Pods' labels, and an orphaned ReplicaSet to be adopted by its Deployment.
fn is_exempt(name: &str, labels: &Labels) -> bool {
    let marks = |(key, value): (&str, &str)| {
        key.ends_with("pod-template-hash") || value.contains("canary") || key.ends_with("canary") && value != "false"
    };
    name.contains("canary") || labels.iter().any(marks)
}
