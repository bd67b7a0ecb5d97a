use foldhash::HashSet;

use super::selection::{find_selected, is_judged_itself};
use crate::cluster::Unknown;
use crate::cluster::digest::{Digest, PodShape, Service};
use crate::framework::Patterns;
use crate::k8s::PodLike;
use crate::rules::prelude::*;
use crate::wording::{listed, nearest};

/// Bounds the work for one workload.
const MOST_FINDINGS: usize = 16;

/// A port's name and protocol.
type Wanted<'a> = (&'a str, &'a str);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ServiceTargetPortMissing {
    injected_ports: Patterns,
}

impl Default for ServiceTargetPortMissing {
    fn default() -> Self {
        Self { injected_ports: Patterns::new(["http-envoy-prom", "linkerd-*", "dapr-*", "envoy-*", "istio-*"]) }
    }
}

impl Rule for ServiceTargetPortMissing {
    const META: Meta = Meta {
        id: "service-target-port-missing",
        group: Group::Networking,
        kinds: kinds![SERVICE, ..WORKLOADS],
        arrivals: kind::WORKLOADS,
        needs: kinds![SERVICE, ..WORKLOADS],
        summary: "A Service's `targetPort` is a name that none of its Pods declares with that protocol",
        why: "The Pods are listed as endpoints with no port, so connections fail. Numbers need no declaration. Ports \
              of sidecars count, and those of other init containers do not. `injectedPorts` are the names that \
              injected sidecars bring. In an upgrade the Service changes first, so a port that an update adds is \
              reported at admission only if its name is a near miss, and a Helm upgrade not at all. A headless \
              Service is not judged, since its clients dial the Pod's own port.",
        remedy: "Give a container's port that name and protocol, or set `targetPort` to a declared name or to the \
                 number.",
        example: example!(
            cluster = [
                deployment!("web"),
                "
      containers:
      - name: app
        image: web:1.0
        ports: [{name: http, containerPort: 8080}]"
            ],
            start = [
                object!("v1", "Service", "web"),
                "
  selector: {app: web}"
            ],
            bad = "
  ports: [{port: 80, targetPort: web}]",
            good = "
  ports: [{port: 80, targetPort: http}]",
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

impl ServiceTargetPortMissing {
    fn check_service<'a>(&self, service: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let wanted = |port: At<'a>| {
            Some((port.get("targetPort").non_empty()?, port.get("protocol").non_empty().unwrap_or("TCP")))
        };
        let ports = service.spec().get("ports").items();
        let mut lacking: HashSet<Wanted<'_>> =
            ports.clone().filter_map(wanted).filter(|(name, _)| !self.injected_ports.matches(name)).collect();
        if lacking.is_empty() || cx.is_helm_upgrade(service) {
            return Ok(());
        }
        let Service { selector: Some(selector), headless: false, .. } = Service::of(service) else { return Ok(()) };
        let (mut server, mut job) = (None, None);
        let completing = find_selected(cx.cluster, service.namespace(), &selector, |workload| {
            // A running Pod may have a sidecar that its template lacks; an old ReplicaSet has nothing to add.
            if is_judged_itself(workload, cx.cluster) || workload.controller.is_none() && !workload.finished {
                let first = if workload.meta.kind.is_batch() { &mut job } else { &mut server };
                first.get_or_insert(*workload);
                remove_declared(&mut lacking, &workload.digest.shape);
            }
            lacking.is_empty()
        })?;
        let Some(first) = server.or(job).filter(|_| completing.is_none()) else { return Ok(()) };
        let old = cx.old();
        let old_numbers: Option<HashSet<_>> =
            old.map(|old| old.spec().get("ports").items().map(|port| port.get("port").int()).collect());
        for (port, (name, protocol)) in
            ports.filter_map(|port| Some((port, wanted(port).filter(|target| lacking.contains(target))?)))
        {
            let (hint, is_near) = if out.wants_hints() { hint(name, &first.shape) } else { (String::new(), false) };
            let number = port.get("port").int();
            let message = format!(
                "The Pods of {} have no {protocol} port named `{name}`, so port {} of the Service leads nowhere.{hint}",
                first.meta,
                number.unwrap_or(0),
            );
            let draft = out
                .report(port.get("targetPort"), message)
                .offending(format_args!("{name}/{protocol}"))
                .rests_on_absence();
            let is_added = !is_near && old_numbers.as_ref().is_some_and(|old| !old.contains(&number));
            // A migration often has the application's labels, and comes before its server.
            draft.may_come_later_if(is_added || server.is_none());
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
        let (namespace, services) = (workload.namespace(), cx.cluster.table::<Service>());
        // Jobs often share an application's labels without serving anything.
        if workload.kind().is_batch()
            || services.cached().tagged(namespace, Service::SELECTS_FOR_NAMED_PORT, "").first()?.is_none()
        {
            return Ok(());
        }
        let labels = pod.labels();
        let mut shape = None;
        let mut result = Ok(());
        let stopped_at = services.find_selecting(namespace, Service::SELECTS_FOR_NAMED_PORT, &labels, |service| {
            let Some(selector) =
                service.digest.selector.as_ref().filter(|selector| !service.headless && selector.matches(&labels))
            else {
                return false;
            };
            let targets = service.digest.ports.iter().map(|port| (port.target_name.as_str(), port.protocol.as_str()));
            let targets = targets.filter(|(name, _)| !name.is_empty() && !self.injected_ports.matches(name));
            let mut lacking: HashSet<Wanted<'_>> = targets.clone().collect();
            let shape: &PodShape = shape.get_or_insert_with(|| PodShape::of(pod));
            remove_declared(&mut lacking, shape);
            // A worker with no ports may come before the server that has the same labels.
            let may_not_be_the_server = shape.lasting_ports().next().is_none()
                && Service::stem(service.name()) != Service::stem(workload.name());
            if lacking.is_empty() || may_not_be_the_server {
                return false;
            }
            let others = find_selected(cx.cluster, namespace, selector, |other| {
                if !other.meta.is(workload) && is_judged_itself(other, cx.cluster) {
                    remove_declared(&mut lacking, &other.digest.shape);
                }
                lacking.is_empty()
            });
            result = result.and(others.map(drop));
            for (name, protocol) in targets.filter(|target| others.is_ok() && lacking.remove(target)) {
                let hint = if out.wants_hints() { hint(name, shape).0 } else { String::new() };
                let message = format!(
                    "{} selects these Pods and sends to a {protocol} port named `{name}`, which they lack, so that \
                     port leads nowhere.{hint}",
                    service.meta,
                );
                out.report(pod.spec.get("containers"), message).offending(format_args!("{} {name}", service.name()));
            }
            out.drafts.len() >= MOST_FINDINGS
        })?;
        stopped_at.map_or(result, |_| Err(Unknown::too_many(&kind::SERVICE)))
    }
}

fn remove_declared<'a>(lacking: &mut HashSet<Wanted<'a>>, shape: &'a PodShape) {
    for port in shape.lasting_ports() {
        lacking.remove(&(port.name.as_str(), port.protocol.as_str()));
    }
}

/// A sentence on what the Pods do declare, and whether that is nearly the name.
fn hint(name: &str, shape: &PodShape) -> (String, bool) {
    let names = shape.lasting_ports().map(|port| port.name.as_str()).filter(|declared| !declared.is_empty());
    if let Some(port) = shape.lasting_ports().find(|port| port.name == name) {
        (format!(" Their port `{name}` is {}.", port.protocol), true)
    } else if shape.containers.iter().flat_map(|container| &*container.ports).any(|port| port.name == name) {
        (" Only an init container has it.".to_owned(), true)
    } else if let Some(near) = nearest(name, names.clone()) {
        // `https` or `http-metrics` is a different port from `http`, not a typo of it.
        (format!(" Did you mean `{near}`?"), !name.starts_with(near))
    } else if names.clone().next().is_some() {
        (format!(" They have {}.", listed(names)), false)
    } else {
        (" They name no port.".to_owned(), false)
    }
}
