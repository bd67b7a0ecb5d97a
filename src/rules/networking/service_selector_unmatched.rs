use super::meant_workload::{difference, is_typo, nearly_selected, wants_another_component, workload_named_like};
use super::selection::{can_select, find_selected, is_judged_itself};
use crate::cluster::digest::{Custom, Digest, Service, Workload};
use crate::framework::Patterns;
use crate::k8s::{Kind, Labels, PodLike, Selector};
use crate::rules::prelude::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ServiceSelectorUnmatched {
    runtime_labels: Patterns,
}

impl Rule for ServiceSelectorUnmatched {
    const META: Meta = Meta {
        id: "service-selector-unmatched",
        group: Group::Networking,
        kinds: kinds![SERVICE, ..WORKLOADS],
        arrivals: kind::WORKLOADS,
        needs: kinds![SERVICE, ..WORKLOADS],
        reads_other_kinds: true,
        summary: "A Service's selector matches no Pod and no Pod template",
        why: "The Service has no endpoints, so connections to it fail. A Service normally comes before its workload, \
              so at admission only a near miss is reported, by whichever of the two arrives second: a workload of the \
              same name or with nearly those labels, or an edit that parts the two. Labels that Pods gain while they \
              run, such as a StatefulSet's Pod name or a leader's role, are allowed for; `runtimeLabels` lists further \
              keys. A Service whose Pods an operator is going to make is not reported.",
        remedy: "Make the selector equal to labels in the workload's `spec.template.metadata.labels`.",
        example: example!(
            cluster = [
                deployment!("web"),
                "
      containers:
      - name: app
        image: web:1.0"
            ],
            start = [object!("v1", "Service", "web")],
            bad = "
  selector: {app: webapp}",
            good = "
  selector: {app: web}",
            end = "
  ports: [{port: 80, targetPort: 8080}]",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        self.check_service(object, cx, out)
    }

    fn check_arrival<'a>(&'a self, workload: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        workload.pod().map_or(Ok(()), |pod| self.check_workload(workload, &pod, cx, out))
    }
}

impl ServiceSelectorUnmatched {
    /// The part of a selector that templates must meet, if there is one.
    fn judged(&self, selector: Option<&Selector>) -> Option<Selector> {
        let kept = selector?.0.iter().filter(|requirement| !self.runtime_labels.matches(&requirement.key));
        Some(Selector(kept.cloned().collect())).filter(|judged| !judged.is_empty())
    }

    fn check_service<'a>(&self, service: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let Some(selector) = self.judged(Service::of(service).selector.as_ref()) else { return Ok(()) };
        let namespace = service.namespace();
        let found = find_selected(cx.cluster, namespace, &selector, |workload| !is_ended_or_superseded(workload));
        // A Service that an operator manages is skipped, not counted as unchecked, so that test comes before `found?`.
        if matches!(found, Ok(Some(_))) || is_managed_by_operator(service, &selector, cx) || found?.is_some() {
            return Ok(());
        }
        let old = cx.old();
        let old_selector = old.and_then(|old| self.judged(Service::of(old).selector.as_ref()));
        let served =
            old_selector.and_then(|old| find_selected(cx.cluster.cached(), namespace, &old, |_| true).ok().flatten());
        let namesake = workload_named_like(service, cx).filter(|namesake| {
            cx.request.is_none() || !wants_another_component(&selector, namespace, &namesake.pod_labels, cx)
        });
        let meant = namesake.or(served).or_else(|| nearly_selected(namespace, &selector, cx, is_typo));
        if cx.request.is_some() && (meant.is_none() || cx.is_helm_upgrade(service)) {
            return Ok(());
        }
        let closest = meant.or_else(|| nearly_selected(namespace, &selector, cx, |_, _| true));
        let hint = closest.map_or_else(String::new, |meant| {
            format!(
                " The Pods of {} {}.",
                meant.meta,
                difference(&selector, meant.meta.kind, meant.name(), &meant.pod_labels)
            )
        });
        let message = format!(
            "No Pod or Pod template in `{namespace}` has the labels `{selector}`, so the Service has no \
             endpoints.{hint}"
        );
        let draft = out.report(service.spec().get("selector"), message).offending(&selector).rests_on_absence();
        if let Some(other) = cx.cluster.cached().table::<Workload>().selected("", &selector).seen().next() {
            draft.elsewhere(format!("{} in `{}` has them.", other.meta, other.meta.namespace));
        }
        Ok(())
    }

    fn check_workload<'a>(
        &self,
        workload: &'a Object,
        pod: &PodLike<'a>,
        cx: &Context<'a>,
        out: &mut Findings<'a>,
    ) -> Checked {
        if workload.kind().is_batch() || workload.controller().is_some() {
            return Ok(());
        }
        let (namespace, at) = (workload.namespace(), pod.metadata.get("labels"));
        let services = cx.cluster.table::<Service>();
        let mut labels = None;
        let mut result = Ok(());
        let mut selects_nothing = |service: &Stored<'a, Service>| {
            let labels: &Labels = labels.get_or_insert_with(|| Labels::of(at));
            let fits = |selector: &Selector| can_select(selector, workload.kind(), workload.name(), labels);
            if service.selector.as_ref().is_none_or(fits) {
                return false;
            }
            let Some(selector) = self.judged(service.selector.as_ref()).filter(|judged| !fits(judged)) else {
                return false;
            };
            let is_another =
                |other: &Stored<'a, Workload>| !other.meta.is(workload) && is_judged_itself(other, cx.cluster);
            let other = find_selected(cx.cluster, namespace, &selector, is_another);
            result = result.and(other.map(drop));
            matches!(other, Ok(None))
        };
        let stem = Service::stem(workload.name());
        let unmatched = match cx.old().and_then(Object::pod).map(|old| old.metadata.get("labels")) {
            Some(old) if old.value() == at.value() => return Ok(()),
            Some(old) => {
                let old = Labels::of(old);
                let selected_old = |service: &Stored<'a, Service>| {
                    service.selector.as_ref().is_some_and(|selector| selector.matches(&old))
                };
                services.find_selecting_kind(&kind::POD, namespace, &old, |service| {
                    selected_old(service) && selects_nothing(service)
                })?
            }
            None => services.tagged(namespace, Service::STEM, stem).find(|service| {
                let is_for_another =
                    |selector: &Selector| wants_another_component(selector, namespace, &Labels::of(at), cx);
                selects_nothing(service) && !service.selector.as_ref().is_some_and(is_for_another)
            })?,
        };
        if let Some((service, selector)) =
            unmatched.and_then(|service| Some((service.meta, service.digest.selector.as_ref()?)))
        {
            let difference = difference(selector, workload.kind(), workload.name(), &Labels::of(at));
            let message = format!(
                "{service} selects `{selector}`, but these Pods {difference}. Nothing else matches, so it will have no \
                 endpoints."
            );
            out.report(at, message).offending(&service.name);
        }
        result
    }
}

/// A Pod that has ended, or a ReplicaSet that is kept for a rollback.
fn is_ended_or_superseded(workload: &Stored<'_, Workload>) -> bool {
    match &workload.controller {
        Some(controller) => workload.meta.is_managed() && controller.replicas == Some(0),
        None => workload.finished,
    }
}

/// Whether an operator made the Service or owns one of its labels, or there is a custom resource from which an
/// operator is likely to create its Pods.
fn is_managed_by_operator(service: &Object, selector: &Selector, cx: &Context<'_>) -> bool {
    const LABELS_TRIED: usize = 6;
    const OBJECTS_TRIED: usize = 500;
    let may_be_made_by = |custom: Stored<'_, Custom>| {
        let names_it = || {
            let mut endings = selector.required_labels().filter_map(|(_, value)| value.strip_prefix(custom.name()));
            endings.any(|ending| ending.is_empty() || ending.starts_with('-'))
        };
        let has_template = !custom.pod_labels.is_empty();
        let meets = |labels: &Labels| can_select(selector, custom.meta.kind, custom.name(), labels);
        // A Rollout's Pods get its template's labels and little else; other operators add their own.
        let is_plain = has_template && custom.meta.kind.name == "Rollout";
        custom.makes_pods_for(selector)
            || custom.may_make_pods()
                && (meets(&custom.pod_labels) && has_template
                    || !is_plain && (selector.matches(&custom.meta.labels) || names_it()))
    };
    let is_operators_label = |key: &str| {
        let Some((domain, _)) = key.split_once('/') else { return false };
        let mut definitions = cx.cluster.cached().named(&kind::CRD).all("").seen().take(OBJECTS_TRIED);
        definitions.any(|definition| definition.name().split_once('.').is_some_and(|(_, group)| group == domain))
    };
    let mut customs =
        cx.cluster.custom_tables().flat_map(|table| table.all(service.namespace()).seen().take(OBJECTS_TRIED));
    selector.required_labels().take(LABELS_TRIED).any(|(key, _)| is_operators_label(key))
        || service.controller().is_some_and(|owner| Kind::known(&owner.group, &owner.kind).is_none_or(Kind::is_custom))
        || selector.required_labels().any(|(key, value)| key.ends_with("managed-by") && value.contains("operator"))
        || customs.any(may_be_made_by)
}
