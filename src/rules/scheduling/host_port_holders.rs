//! Who else holds a host port, and on which Nodes.

use foldhash::{HashMap, HashSet};

use crate::cluster::digest::{Node, Port, RuntimeClass, Workload};
use crate::cluster::{Entry, Unknown, View};
use crate::k8s::{Kind, Labels, Owner, Placement, PodLike, Selector};
use crate::rules::prelude::*;

/// Each different placement among the holders costs a walk over the Nodes.
const MOST_PLACEMENTS: usize = 256;

/// The host ports that the Pod holds for as long as it runs.
pub fn host_ports<'a>(pod: &PodLike<'a>) -> impl Iterator<Item = (At<'a>, Port)> + use<'a> {
    let host_network = pod.uses_host_network();
    let written = pod
        .containers()
        .filter(|container| container.is_long_running())
        .flat_map(|container| container.at.get("ports").items());
    let written = written.filter(move |at| host_network || at.get("hostPort").exists());
    written.map(move |at| (at, Port::of(at, host_network))).filter(|(_, port)| port.host_port > 0)
}

#[derive(Default)]
pub struct Holders<'a> {
    daemon_sets: Vec<(&'a Entry, Placement)>,
    /// Pods, by the Node that they are on.
    placed: HashMap<&'a str, &'a Entry>,
    /// Those whose Pods are yet to be placed, as in files.
    unplaced: Vec<Stored<'a, Workload>>,
    /// The Nodes on which the claimant's Pods already hold the port. There the other holders wait, not the claimant.
    held_by_claimant: HashSet<&'a str>,
    /// Why there may be more.
    pub gap: Option<Unknown>,
}

impl<'a> Holders<'a> {
    /// Without the claimant's own Pods.
    pub fn of(port: &Port, claimant: &Claimant<'_>, cluster: View<'a>) -> Self {
        let mut holders = Self::default();
        for kind in cluster.custom_workloads().chain(kind::WORKLOADS.iter().copied()) {
            holders.add(kind, port, claimant, cluster);
        }
        if !holders.is_empty() {
            holders.held_by_claimant = claimant.nodes_holding(port, cluster);
        }
        holders
    }

    fn add(&mut self, kind: &'static Kind, port: &Port, claimant: &Claimant<'_>, cluster: View<'a>) {
        let search = cluster.table::<Workload>().only(kind).tagged("", Workload::HOLDS_HOST_PORT, &port.host_key());
        self.gap = self.gap.or(search.gap());
        let clashes = |other: &Workload| {
            port.is_on_every_address() || other.shape.host_ports().any(|held| held.clashes_with(port))
        };
        // A controller whose Pods are known is judged by them.
        let has_pods = |other: &Stored<'_, Workload>| {
            let selector = other.digest.selector();
            let pods = cluster.cached().table::<Workload>().only(&kind::POD);
            selector.is_some_and(|selector| pods.selected(&other.meta.namespace, selector).has_any())
        };
        for other in search.seen().filter(|other| !claimant.has_pods_of(other) && clashes(other)) {
            let node_name = other.digest.placement.node_name.as_str();
            if other.meta.kind == &kind::DAEMON_SET {
                match cluster.table::<RuntimeClass>().placement_of_stored(&other) {
                    Ok(placement) => self.daemon_sets.push((other.meta, placement)),
                    Err(unknown) => self.gap = Some(unknown),
                }
            } else if other.meta.kind == &kind::POD && !node_name.is_empty() {
                self.placed.insert(node_name, other.meta);
            } else if !other.meta.is_managed() && !has_pods(&other) {
                self.unplaced.push(other);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.daemon_sets.is_empty() && self.placed.is_empty() && self.unplaced.is_empty()
    }

    /// Who is sure to hold the port on this Node.
    pub fn on(&self, node: Stored<'_, Node>) -> Option<&'a Entry> {
        if self.held_by_claimant.contains(node.name()) {
            return None;
        }
        let daemon_set = self.daemon_sets.iter().find(|(_, placement)| node.is_eligible_for(placement));
        daemon_set.map(|(entry, _)| *entry).or_else(|| self.placed.get(node.name()).copied())
    }

    /// The holders without a Node that must use some of the Nodes that `placement` allows, and how many they will use.
    pub fn unplaced_on(&self, placement: &Placement, cluster: View<'a>) -> Known<(Vec<&'a Entry>, usize)> {
        let (mut unplaced_holders, mut forced) = (Vec::new(), 0_usize);
        let mut contested: HashSet<&str> = HashSet::default();
        for (other, replicas, alike) in self.unplaced_by_demand()? {
            let mut left = usize::try_from(replicas).unwrap_or(0);
            let mut inside = Vec::new();
            let theirs = cluster.table::<RuntimeClass>().placement_of_stored(&other)?;
            cluster.table::<Node>().find_eligible(&theirs, |node| {
                if !node.is_eligible_for(placement) {
                    left = left.saturating_sub(1);
                } else if self.on(node).is_none() && !self.held_by_claimant.contains(node.name()) {
                    inside.push(node.name());
                }
                left == 0
            })?;
            if left > 0 && !inside.is_empty() {
                forced += left.min(inside.len()) * alike;
                unplaced_holders.push(other.meta);
                contested.extend(inside);
            }
        }
        Ok((unplaced_holders, forced.min(contested.len())))
    }

    /// One holder for all that have the same placement and replicas, with those replicas and the number of holders.
    fn unplaced_by_demand(&self) -> Known<Vec<(Stored<'a, Workload>, i64, usize)>> {
        let (mut groups, mut positions) = (Vec::new(), HashMap::default());
        for other in &self.unplaced {
            let replicas = other.controller.as_ref().and_then(|controller| controller.replicas).unwrap_or(1);
            let position =
                *positions.entry((&other.placement, &other.shape.runtime_class, replicas)).or_insert(groups.len());
            match groups.get_mut(position) {
                Some((_, _, alike)) => *alike += 1,
                None if position == MOST_PLACEMENTS => return Err(Unknown::too_many(other.meta.kind)),
                None => groups.push((*other, replicas, 1)),
            }
        }
        Ok(groups)
    }
}

/// The object that asks for the port.
pub struct Claimant<'a> {
    object: &'a Object,
    selector: Option<Selector>,
    labels: Labels,
    owner: Option<Owner>,
}

impl<'a> Claimant<'a> {
    pub fn new(object: &'a Object, pod: &PodLike<'_>) -> Self {
        Self { object, selector: object.pod_selector(), labels: pod.labels(), owner: object.controller() }
    }

    /// Whether it is a controller that has no owner and has made nothing yet, so that it has the same rivals as any
    /// other with its ports, placement and replicas.
    pub fn has_no_owner_or_pods(&self, cluster: View<'_>) -> bool {
        let has_made = |selector: &Selector| {
            let workloads = |kind: &'static Kind| cluster.cached().table::<Workload>().only(kind);
            [&kind::POD, &kind::REPLICA_SET]
                .iter()
                .any(|kind| workloads(kind).selected(self.object.namespace(), selector).has_any())
        };
        self.owner.is_none() && self.selector.as_ref().is_some_and(|selector| !has_made(selector))
    }

    /// The Nodes to which its own Pods with this port are bound.
    fn nodes_holding<'c>(&self, port: &Port, cluster: View<'c>) -> HashSet<&'c str> {
        let pods = cluster.cached().table::<Workload>().only(&kind::POD);
        let (namespace, name) = (self.object.namespace(), self.object.name());
        let own_pods: Vec<Stored<'c, Workload>> = match &self.selector {
            Some(selector) => pods.selected(namespace, selector).seen().filter(|pod| self.controls(pod.meta)).collect(),
            // A Pod in a file has no uid, and has yet to be admitted by the Node that it names.
            None if self.object.is(&kind::POD) && !self.object.uid().is_empty() => {
                pods.get(namespace, name).ok().flatten().into_iter().collect()
            }
            None => Vec::new(),
        };
        let holds_port = |pod: &Stored<'_, Workload>| {
            !pod.finished && !pod.meta.deleting && pod.shape.host_ports().any(|held| held.clashes_with(port))
        };
        own_pods.into_iter().filter(holds_port).map(|pod| pod.digest.placement.node_name.as_str()).collect()
    }

    /// For a Pod that its selector matches.
    fn controls(&self, pod: &Entry) -> bool {
        pod.controller.as_ref().is_some_and(|owner| match owner.kind.as_str() {
            "ReplicaSet" if adopts(self.object.kind(), &kind::REPLICA_SET) => true,
            owner_kind => owner_kind == self.object.kind_name() && owner.name == self.object.name(),
        })
    }

    /// Whether both stand for the same Pods: `other` is its stored copy or its controller, or one would adopt the other.
    fn has_pods_of(&self, other: &Stored<'_, Workload>) -> bool {
        let (kind, other_kind) = (self.object.kind(), other.meta.kind);
        let adopts_other = || {
            adopts(kind, other_kind)
                && self.selector.as_ref().is_some_and(|selector| selector.matches(&other.pod_labels))
        };
        let belongs_to_other = || match &self.owner {
            Some(owner) => owner.kind == other_kind.name && owner.name == other.name(),
            None => adopts(other_kind, kind) && other.selector().is_some_and(|selector| selector.matches(&self.labels)),
        };
        other.meta.is(self.object)
            || *other.meta.namespace == self.object.namespace() && (adopts_other() || belongs_to_other())
    }
}

/// Whether a controller of one kind takes objects of the other for its own, if they match its selector.
fn adopts(controller: &Kind, orphan: &Kind) -> bool {
    orphan == &kind::POD || orphan == &kind::REPLICA_SET && [&kind::DEPLOYMENT, &kind::ROLLOUT].contains(&controller)
}
