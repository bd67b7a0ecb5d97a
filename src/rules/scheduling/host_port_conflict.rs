use super::demand::{placement, pod_to_place, surplus_outcome};
use super::host_port_holders::{Claimant, Holders, host_ports};
use crate::cluster::digest::{Node, Port};
use crate::cluster::{Entry, Unknown, View};
use crate::k8s::Placement;
use crate::rules::autoscaler::Autoscaler;
use crate::rules::prelude::*;
use crate::wording::counted;

#[derive(Default, Serialize, Deserialize)]
pub struct HostPortConflict {
    autoscaler: Autoscaler,
}

impl Rule for HostPortConflict {
    const META: Meta = Meta {
        id: "host-port-conflict",
        group: Group::Scheduling,
        kinds: kind::WORKLOADS,
        needs: kinds![NODE, RUNTIME_CLASS, ..WORKLOADS],
        reads_other_kinds: true,
        only_with: &["hostPort", "hostNetwork"],
        summary: "A host port is free on fewer Nodes than there are Pods that need it",
        why: "A Node gives each port, protocol and address to one Pod, and the others stay Pending. With `hostNetwork` \
              every container port is a host port. A workload's own Pods, and those of Jobs, do not count as holders. \
              Unless a DaemonSet is in the way, the rule is quiet where an autoscaler may bring the Node: `autoscaler` \
              is `detect`, `present` or `absent`.",
        remedy: "Use another port or other Nodes, or drop the host port and reach the Pods through a Service.",
        example: example!(
            cluster = [
                daemon_set!("exporter"),
                "
      containers: [{name: exporter, image: exporter, ports: [{containerPort: 9100, hostPort: 9100}]}]
---
{apiVersion: v1, kind: Node, metadata: {name: a}}"
            ],
            start = [daemon_set!("agent")],
            bad = "
      containers: [{name: agent, image: agent, ports: [{containerPort: 9100, hostPort: 9100}]}]",
            good = "
      containers: [{name: agent, image: agent, ports: [{containerPort: 9100, hostPort: 9101}]}]",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let Some(pod) = pod_to_place(object).filter(|pod| host_ports(pod).next().is_some()) else { return Ok(()) };
        let (claimant, placement) = (Claimant::new(object, &pod), placement(object, &pod, cx.cluster)?);
        if cx.cluster.shares_work() && claimant.has_no_owner_or_pods(cx.cluster) {
            let ports: Vec<Port> = host_ports(&pod).map(|(_, port)| port).collect();
            let replicas = (object.replicas(), cx.cluster.replicas_to_come(object));
            let has_room = || {
                let mut trial = Findings::default();
                let checked = self.check_ports(object, &claimant, &placement, cx, &mut trial);
                checked.is_ok() && trial.drafts.is_empty() && trial.unknown.is_none()
            };
            if cx.cluster.once((object.kind(), ports, &placement, replicas, self.autoscaler), has_room) {
                return Ok(());
            }
        }
        self.check_ports(object, &claimant, &placement, cx, out)
    }
}

impl HostPortConflict {
    fn check_ports<'a>(
        &self,
        object: &'a Object,
        claimant: &Claimant<'_>,
        placement: &Placement,
        cx: &Context<'a>,
        out: &mut Findings<'a>,
    ) -> Checked {
        /// Each contested port costs a walk over the Nodes.
        const MOST_CONTESTED: usize = 16;
        let Some(pod) = object.pod() else { return Ok(()) };
        let mut ports = host_ports(&pod).peekable();
        let Some((first_at, first)) = ports.peek().cloned() else { return Ok(()) };
        let replicas = cx.cluster.replicas_to_come(object);
        let mut contested = Vec::new();
        for (at, port) in ports {
            let holders = Holders::of(&port, claimant, cx.cluster);
            out.note(holders.gap.map_or(Ok(()), Err));
            if holders.is_empty() {
                continue;
            }
            if contested.len() == MOST_CONTESTED {
                out.note(Err(Unknown::too_many(&kind::POD)));
                break;
            }
            contested.push((at, port, holders));
        }
        // With no other holder, its own replicas may still outnumber the Nodes.
        if contested.is_empty() && replicas.is_some_and(|replicas| replicas > 1) {
            contested.push((first_at, first, Holders::default()));
        }
        for (at, port, holders) in contested {
            let Some(shortage) = Shortage::of(replicas, placement, &holders, cx.cluster)? else { continue };
            let new_node_helps = replicas.is_some() && !shortage.is_held_by_daemon_sets;
            let Some(caveat) = (if new_node_helps { self.autoscaler.caveat(cx.cluster) } else { Some("") }) else {
                continue;
            };
            let message = format!("{}{caveat}", shortage.described(object, replicas, &port));
            let finding =
                out.report(at.get("hostPort").or(at.get("containerPort")), message).offending(port.host_key());
            if let Some(holder) = shortage.holder.filter(|holder| *holder.namespace != object.namespace()) {
                finding.elsewhere(format!("The holder is {holder} in `{}`.", holder.namespace));
            }
        }
        Ok(())
    }
}

struct Shortage<'a> {
    eligible: usize,
    free: usize,
    holder: Option<&'a Entry>,
    /// DaemonSets hold the port on every eligible Node, as they would on a new one.
    is_held_by_daemon_sets: bool,
}

impl<'a> Shortage<'a> {
    /// `replicas` is `None` for a DaemonSet, which needs every Node.
    fn of(
        replicas: Option<i64>,
        placement: &Placement,
        holders: &Holders<'a>,
        cluster: View<'a>,
    ) -> Known<Option<Self>> {
        let (unplaced_holders, taken) = holders.unplaced_on(placement, cluster)?;
        let wanted = replicas.map(|replicas| usize::try_from(replicas).unwrap_or(0));
        let mut found = Self { eligible: 0, free: 0, holder: None, is_held_by_daemon_sets: true };
        let enough = cluster.table::<Node>().find_eligible(placement, |node| {
            let holder = holders.on(node);
            found.eligible += 1;
            found.free += usize::from(holder.is_none());
            found.holder = found.holder.or(holder);
            found.is_held_by_daemon_sets &= holder.is_some_and(|holder| holder.kind == &kind::DAEMON_SET);
            wanted.is_some_and(|wanted| found.free.saturating_sub(taken) >= wanted)
        });
        // For a DaemonSet one Node with a holder is a finding, even if other Nodes are unknown.
        if (wanted.is_some() || found.holder.is_none()) && enough?.is_some() {
            return Ok(None);
        }
        found.free = found.free.saturating_sub(taken);
        found.holder = found.holder.or(unplaced_holders.first().copied());
        Ok((found.eligible > 0 && found.free < wanted.unwrap_or(found.eligible)).then_some(found))
    }

    fn described(&self, object: &Object, replicas: Option<i64>, port: &Port) -> String {
        let (port, nodes) = (port.host_key(), counted(self.eligible, "Node"));
        let wanted = replicas.map_or(self.eligible, |replicas| usize::try_from(replicas).unwrap_or(0));
        let surplus = wanted.saturating_sub(self.free);
        let holder = match self.holder {
            None => {
                return format!(
                    "Each of the {wanted} Pods needs host port {port}, and they can use only {nodes}. So {}.",
                    surplus_outcome(object, surplus)
                );
            }
            Some(holder) if *holder.namespace == object.namespace() => holder.to_string(),
            Some(holder) => format!("a {} of another namespace", holder.kind.name),
        };
        format!(
            "Host port {port} is also used by {holder}, and is free on {} of the {nodes} that could be chosen. So {} \
             will not start.",
            self.free,
            counted(surplus, "Pod")
        )
    }
}
