use super::servers;
use super::targets::selected_workloads;
use crate::cluster::digest::{Service, Workload};
use crate::cluster::{View, WhyUnknown};
use crate::k8s::Selector;
use crate::k8s::addons::{prometheus_operator, small_regex};
use crate::rules::networking::selection::find_selected;
use crate::rules::prelude::*;
use crate::wording::listed;
use std::collections::BTreeSet;

#[derive(Default, Serialize, Deserialize)]
pub struct MonitorPortMissing {}

impl Rule for MonitorPortMissing {
    const META: Meta = Meta {
        id: "monitor-port-missing",
        group: Group::PrometheusOperator,
        kinds: prometheus_operator::MONITORS,
        needs: kinds![SERVICE, NAMESPACE, ..WORKLOADS],
        reads_other_kinds: true,
        summary: "A monitor asks for a port that none of its targets has",
        why: "The targets are discovered and then dropped. A ServiceMonitor's `port` is the name of a port of the \
              Service, and a PodMonitor's that of a container port, so a number there matches nothing. `targetPort` \
              and `portNumber` must be declared container ports. Names are regular expressions. Ports of injected \
              sidecars pass. If another endpoint works, the port may be for an optional target. It is then reported \
              only if it is a number or a name of the wrong kind, or if a whole cluster shows just one target.",
        remedy: "Name the port as the Service does, or for a PodMonitor as the container does.",
        example: example!(
            cluster = [
                "\napiVersion: v1\nkind: Service\nmetadata: {name: web, labels: {app: web}}\nspec:",
                "\n  selector: {app: web}\n  ports: [{name: metrics, port: 9102}]"
            ],
            start = [
                object!("monitoring.coreos.com/v1", "ServiceMonitor", "web"),
                "\n  selector: {matchLabels: {app: web}}"
            ],
            bad = "\n  endpoints: [{port: web}]",
            good = "\n  endpoints: [{port: metrics}]",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let Some(ports) = Ports::of(object, cx.cluster)? else { return Ok(()) };
        let faults: Vec<_> = prometheus_operator::endpoints(object).map(|endpoint| ports.fault_of(endpoint)).collect();
        let all_fail = faults.iter().all(Option::is_some);
        let is_only_one = ports.targets == 1 && ports.is_complete && cx.request.is_none();
        for fault in faults.into_iter().flatten().filter(|fault| all_fail || is_only_one || fault.meant.is_some()) {
            let wanted = fault.at.value().map(ToString::to_string).unwrap_or_default();
            let wanted = fault.at.str().unwrap_or(&wanted);
            let hint = match &fault.meant {
                _ if ports.is_elsewhere && cx.request.is_some() => String::new(),
                Some(meant) => format!(" {meant}"),
                None if fault.offered.is_empty() => " There is no such port at all.".to_owned(),
                None => format!(" There is only {}.", listed(&fault.offered)),
            };
            let message = format!("No selected {} `{wanted}`, so this endpoint scrapes nothing.{hint}", fault.lacking);
            out.report(fault.at, message).rests_on_absence();
        }
        Ok(())
    }
}

/// Injectors add these, so no template shows them.
const SIDECAR_PORTS: [(&str, i64); 5] =
    [("http-envoy-prom", 15090), ("", 15020), ("linkerd-admin", 4191), ("dapr-metrics", 0), ("envoy-metrics", 0)];
const MOST_TARGETS: usize = 200;

/// The ports of all that a monitor selects.
#[derive(Default)]
struct Ports<'a> {
    is_for_pods: bool,
    services: Vec<Stored<'a, Service>>,
    /// Names and numbers. `None` if the Pods are not known.
    of_containers: Option<BTreeSet<(&'a str, i64)>>,
    /// How many Services or top-level workloads it selects.
    targets: usize,
    /// False where the files are only part of the cluster.
    is_complete: bool,
    /// Whether a target is outside the monitor's namespace.
    is_elsewhere: bool,
}

struct PortMiss<'a> {
    at: At<'a>,
    /// Completes "No selected".
    lacking: &'static str,
    offered: Vec<String>,
    /// A sentence on the port that was surely meant.
    meant: Option<String>,
}

impl<'a> Ports<'a> {
    /// `None` if it selects nothing, or something whose ports cannot be seen.
    fn of(monitor: &Object, cluster: View<'a>) -> Known<Option<Self>> {
        let selector = prometheus_operator::target_selector(monitor).unwrap_or_default();
        let is_for_pods = monitor.is(&prometheus_operator::POD_MONITOR);
        let mut ports = Self { is_for_pods, is_complete: true, ..Self::default() };
        for namespace in servers::target_namespaces(monitor, cluster) {
            let added = match is_for_pods {
                true if cluster.selects_custom_pods(namespace, &selector) => return Ok(None),
                true => ports.add_pods(&selector, namespace, cluster),
                false => ports.add_services(&selector, namespace, cluster),
            };
            ports.is_elsewhere |= namespace != monitor.namespace();
            // A monitor for given labels in one namespace is meant for the targets that come with it.
            let is_specific = !namespace.is_empty() && selector.required_labels().next().is_some();
            match added {
                Err(unknown) if unknown.why == WhyUnknown::NotGiven && is_specific && ports.targets > 0 => {
                    ports.is_complete = false
                }
                added => added?,
            }
        }
        // The Endpoints of a Service with no selector have port names of their own.
        let has_own_endpoints = ports.services.iter().any(|service| service.selector.is_none());
        Ok((ports.targets > 0 && !has_own_endpoints).then_some(ports))
    }

    fn add_pods(&mut self, selector: &Selector, namespace: &str, cluster: View<'a>) -> Checked {
        for workload in selected_workloads(selector, namespace, cluster).at_most(MOST_TARGETS) {
            self.targets += usize::from(!workload?.meta.is_managed());
            self.add_containers(workload?);
        }
        Ok(())
    }

    fn add_services(&mut self, selector: &Selector, namespace: &str, cluster: View<'a>) -> Checked {
        for service in cluster.table::<Service>().selected(namespace, selector).at_most(MOST_TARGETS) {
            let service = service?;
            self.targets += 1;
            self.services.push(service);
            let Some(selector) = &service.digest.selector else { continue };
            let mut seen = 0;
            let _unfinished = find_selected(cluster.cached(), &service.meta.namespace, selector, |workload| {
                self.add_containers(*workload);
                seen += 1;
                seen >= MOST_TARGETS
            });
        }
        Ok(())
    }

    fn add_containers(&mut self, workload: Stored<'a, Workload>) {
        let ports = workload.digest.shape.containers.iter().flat_map(|container| &*container.ports);
        self.of_containers.get_or_insert_default().extend(ports.map(|port| (port.name.as_str(), port.number)));
    }

    fn fault_of<'e>(&self, endpoint: At<'e>) -> Option<PortMiss<'e>> {
        let is_set = |at: &At<'_>| at.non_empty().is_some() || at.int().is_some_and(|number| number != 0);
        let mut fields = ["port", "portNumber", "targetPort"].into_iter().map(|field| (field, endpoint.get(field)));
        let (field, at) = fields.find(|(_, at)| is_set(at))?;
        if field == "port" && !self.is_for_pods {
            self.fault_of_service_port(at)
        } else {
            self.fault_of_container_port(at)
        }
    }

    fn fault_of_service_port<'e>(&self, at: At<'e>) -> Option<PortMiss<'e>> {
        let (wanted, ports) = (at.str()?, self.services.iter().flat_map(|service| &service.digest.ports));
        if matches_any(wanted, ports.clone().map(|port| port.name.as_str())) {
            return None;
        }
        let meant = ports.clone().find_map(|port| {
            let is_number = wanted.parse().is_ok_and(|number: i64| [port.number, port.target_number].contains(&number));
            let what = if is_number { "number" } else { (port.target_name == wanted).then_some("`targetPort`")? };
            Some(match port.name.as_str() {
                "" => format!("That is the {what} of a port that has no name."),
                name => format!("That is the {what} of the port called `{name}`."),
            })
        });
        let names: BTreeSet<String> =
            ports.filter(|port| !port.name.is_empty()).map(|port| port.name.to_string()).collect();
        Some(PortMiss { at, lacking: "Service has a port called", offered: names.into_iter().collect(), meant })
    }

    fn fault_of_container_port<'e>(&self, at: At<'e>) -> Option<PortMiss<'e>> {
        let declared = self.of_containers.as_ref()?;
        let all = || declared.iter().copied().chain(SIDECAR_PORTS);
        let Some(wanted) = at.str() else {
            let offered = declared.iter().map(|(_, number)| number.to_string()).collect();
            let is_declared = all().any(|(_, number)| Some(number) == at.int());
            return (!is_declared).then_some(PortMiss { at, lacking: "Pod declares the port", offered, meant: None });
        };
        if matches_any(wanted, all().map(|(name, _)| name)) {
            return None;
        }
        let is_number = wanted.parse::<i64>().is_ok();
        let meant = is_number.then(|| "In quotes, or as `port`, a number is taken for a name.".to_owned());
        let names = declared.iter().filter(|(name, _)| !name.is_empty()).map(|(name, _)| name.to_string());
        Some(PortMiss { at, lacking: "Pod has a container port called", offered: names.collect(), meant })
    }
}

/// Prometheus takes the name for a regular expression, anchored at both ends.
fn matches_any<'n>(wanted: &str, mut names: impl Iterator<Item = &'n str>) -> bool {
    if wanted.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        return names.any(|name| name == wanted);
    }
    small_regex(&format!("^(?:{wanted})$")).is_none_or(|pattern| names.any(|name| pattern.is_match(name)))
}
