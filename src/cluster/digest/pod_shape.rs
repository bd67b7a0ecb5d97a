//! What the Pods of one workload have in common, and so is kept once for all of them.

use std::sync::Arc;

use crate::cluster::shared::Pool;
use crate::json::{At, Text};
use crate::k8s::network_policy::has_own_resolver;
use crate::k8s::{
    Container, ContainerResources, ContainerRole, PodLike, PodResources, QuotaTraits, Requirements, follows_pods,
};

#[derive(Default, PartialEq, Eq, Hash)]
pub struct PodShape {
    /// Without ephemeral containers, which have neither ports nor resources.
    pub containers: Box<[ContainerShape]>,
    /// The port numbers that probes connect to, or that a flag or a variable gives to the program.
    pub used_ports: Box<[i64]>,
    pub host_network: bool,
    pub has_own_resolver: bool,
    pub follows_pods: bool,
    /// Empty for none.
    pub runtime_class: Text,
    pub pod_level: Arc<Requirements>,
    pub quota_traits: QuotaTraits,
}

#[derive(PartialEq, Eq, Hash)]
pub struct ContainerShape {
    pub name: Text,
    pub role: ContainerRole,
    is_stub: bool,
    pub ports: Arc<[Port]>,
    /// As written: a template gets no defaults.
    pub resources: Arc<Requirements>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    pub name: Text,
    pub number: i64,
    pub protocol: Text,
    /// Zero for none. On the host's network, the container port.
    pub host_port: i64,
    pub host_ip: Text,
}

impl PodShape {
    /// The ports of main containers and sidecars. The scheduler and Services ignore those of other init containers.
    pub fn lasting_ports(&self) -> impl Iterator<Item = &Port> + Clone {
        let lasting = self.containers.iter().filter(|container| container.role != ContainerRole::Init);
        lasting.flat_map(|container| &*container.ports)
    }

    pub fn host_ports(&self) -> impl Iterator<Item = &Port> {
        self.lasting_ports().filter(|port| port.host_port > 0)
    }

    pub fn of(pod: &PodLike<'_>) -> Self {
        let host_network = pod.uses_host_network();
        // Gathered first, so that the shapes, which are kept, get an allocation of their exact size.
        let containers: Vec<_> = pod.regular_containers().collect();
        Self {
            containers: containers.iter().map(|container| ContainerShape::of(*container, host_network)).collect(),
            used_ports: containers.iter().flat_map(|&one| probed_ports(one).chain(configured_ports(one))).collect(),
            host_network,
            has_own_resolver: has_own_resolver(pod),
            follows_pods: follows_pods(pod),
            runtime_class: pod.spec.get("runtimeClassName").text().into(),
            pod_level: shared_requirements(pod.spec.get("resources")),
            quota_traits: QuotaTraits::of(pod),
        }
    }

    pub fn resources(&self) -> PodResources<'_> {
        let containers = self.containers.iter();
        let containers = containers.map(|container| ContainerResources {
            name: &container.name,
            role: container.role,
            is_stub: container.is_stub,
            resources: Requirements::clone(&container.resources),
        });
        PodResources::new(containers.collect(), Requirements::clone(&self.pod_level))
    }
}

/// A cluster has far fewer sizes of container than it has containers.
fn shared_requirements(resources: At<'_>) -> Arc<Requirements> {
    static POOL: Pool<Requirements> = Pool::new();
    POOL.share(Requirements::of(resources))
}

fn probed_ports(container: Container<'_>) -> impl Iterator<Item = i64> {
    let probes =
        ["livenessProbe", "readinessProbe", "startupProbe"].into_iter().map(move |probe| container.at.get(probe));
    probes.flat_map(At::members).filter_map(|(_, handler)| handler.get("port").int())
}

/// As in `--port=80`, `--port 80`, `--listen-address=:80` and `HTTP_PORT=80`.
fn configured_ports(container: Container<'_>) -> impl Iterator<Item = i64> {
    let words = container.at.get("command").items().chain(container.at.get("args").items());
    let flags = words.scan("", |previous, word| {
        let flag = std::mem::replace(previous, word.text());
        Some(word.text().split_once('=').unwrap_or((flag, word.text())))
    });
    let variables =
        container.at.get("env").items().map(|variable| (variable.get("name").text(), variable.get("value").text()));
    flags.chain(variables).filter_map(|(name, value)| {
        let number: u16 = value.rsplit(':').next()?.parse().ok()?;
        let last_word = name.rsplit(['-', '_', '.']).next()?;
        let is_port =
            ["port", "listen", "addr", "address", "bind"].iter().any(|word| last_word.eq_ignore_ascii_case(word));
        is_port.then_some(number.into())
    })
}

impl ContainerShape {
    fn of(container: Container<'_>, host_network: bool) -> Self {
        static PORTS: Pool<[Port]> = Pool::new();
        let ports = container.at.get("ports").items().map(|port| Port::of(port, host_network));
        Self {
            name: container.name().into(),
            role: container.role,
            is_stub: container.is_stub(),
            ports: PORTS.share(Arc::from_iter(ports)),
            resources: shared_requirements(container.at.get("resources")),
        }
    }
}

impl Port {
    /// `9100/TCP`.
    pub fn host_key(&self) -> String {
        format!("{}/{}", self.host_port, self.protocol)
    }

    pub fn is_on_every_address(&self) -> bool {
        matches!(self.host_ip.as_str(), "" | "0.0.0.0")
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        (self.host_port, &self.protocol) == (other.host_port, &other.protocol)
            && (self.is_on_every_address() || other.is_on_every_address() || self.host_ip == other.host_ip)
    }

    pub fn of(port: At<'_>, host_network: bool) -> Self {
        let number = port.get("containerPort").int().unwrap_or(0);
        Self {
            name: port.get("name").text().into(),
            number,
            protocol: port.get("protocol").non_empty().unwrap_or("TCP").into(),
            host_port: if host_network { number } else { port.get("hostPort").int().unwrap_or(0) },
            host_ip: port.get("hostIP").text().into(),
        }
    }
}
