//! Karpenter: NodePools, and which Nodes they can make.

use crate::json::Text;
use crate::k8s::relations::Reference;
use crate::k8s::{Kind, Object, Operator, Placement, Requirement, Selector, Taint};

pub static KINDS: &[&Kind] = &[&NODE_POOL, &EC2_NODE_CLASS, &AKS_NODE_CLASS, &EKS_NODE_CLASS];

pub const POOL_LABEL: &str = "karpenter.sh/nodepool";

pub static NODE_POOL: Kind = Kind::addon("karpenter.sh", &["v1", "v1beta1"], "NodePool", "nodepools")
    .cluster_scoped()
    .keeps(&["spec.template"])
    .refers(&[class_reference(&EC2_NODE_CLASS), class_reference(&AKS_NODE_CLASS), class_reference(&EKS_NODE_CLASS)]);

pub static EC2_NODE_CLASS: Kind =
    Kind::addon("karpenter.k8s.aws", &["v1", "v1beta1"], "EC2NodeClass", "ec2nodeclasses").cluster_scoped();
pub static AKS_NODE_CLASS: Kind =
    Kind::addon("karpenter.azure.com", &["v1beta1", "v1alpha2"], "AKSNodeClass", "aksnodeclasses").cluster_scoped();
/// Of EKS Auto Mode.
pub static EKS_NODE_CLASS: Kind =
    Kind::addon("eks.amazonaws.com", &["v1"], "NodeClass", "nodeclasses").cluster_scoped();

const fn class_reference(class: &'static Kind) -> Reference {
    Reference::to(class, "makes Nodes of").at("spec.template.spec.nodeClassRef").if_kind_named()
}

/// Each value that a Pod asks for is compared with every other. A Pod with more is taken to fit any pool.
const MOST_VALUES: usize = 500;

/// Why a pool cannot make a Node for a Pod.
pub enum Obstacle {
    /// It does not define this label, which the Pod requires.
    Undefined(Text),
    /// It allows no value of this label that the Pod takes.
    Disjoint(Text),
    Taint(Taint),
}

/// `None` if the pool may make a Node that the Pod selects and tolerates. `startupTaints` are temporary, and ignored.
pub fn obstacle(pool: &Object, placement: &Placement) -> Option<Obstacle> {
    let template = pool.spec().get("template");
    let mut offered = Selector::of_map(template.dig(&["metadata", "labels"])).0.into_vec();
    offered.push(Requirement::equality(POOL_LABEL, pool.name()));
    // Karpenter has further operators, `Gte` and `Lte`, which are taken to allow any value.
    offered.extend(template.dig(&["spec", "requirements"]).items().map(Requirement::of).map(|requirement| {
        let operator = if requirement.operator == Operator::Invalid { Operator::Exists } else { requirement.operator };
        Requirement { operator, ..requirement }
    }));
    let terms = placement.affinity.iter().flat_map(|affinity| &affinity.0).flat_map(|term| &term.labels.0);
    let wanted: usize = placement.node_selector.0.iter().chain(terms).map(|one| one.values.len().max(1)).sum();
    if wanted > MOST_VALUES {
        return None;
    }
    let obstacle_to = |term: &[Requirement]| {
        let wanted = placement.node_selector.0.iter().chain(term);
        wanted.clone().find_map(|requirement| label_obstacle(&requirement.key, &offered, wanted.clone()))
    };
    let by_label = match &placement.affinity {
        Some(affinity) => {
            let obstacles: Option<Vec<Obstacle>> = affinity.0.iter().map(|term| obstacle_to(&term.labels.0)).collect();
            obstacles.and_then(|obstacles| obstacles.into_iter().next())
        }
        None => obstacle_to(&[]),
    };
    let mut taints = template.dig(&["spec", "taints"]).items().map(Taint::of);
    by_label.or_else(|| taints.find(|taint| placement.is_repelled_by(taint)).map(Obstacle::Taint))
}

fn label_obstacle<'r>(
    key: &Text,
    offered: &'r [Requirement],
    wanted: impl Iterator<Item = &'r Requirement>,
) -> Option<Obstacle> {
    /// A value that no requirement lists.
    const OTHER: &str = "?";
    let is_defined = is_set_by_provider(key) || offered.iter().any(|requirement| requirement.key == key);
    let on_key: Vec<&Requirement> = offered.iter().chain(wanted).filter(|requirement| requirement.key == key).collect();
    let suits_all = |value: Option<&str>| on_key.iter().all(|requirement| requirement.accepts(value));
    if suits_all(None) {
        return None;
    }
    if !is_defined {
        return Some(Obstacle::Undefined(key.clone()));
    }
    let listed = on_key.iter().flat_map(|requirement| &requirement.values);
    let numbers = listed.clone().filter_map(|value| value.parse::<i64>().ok());
    let mut neighbours = numbers.flat_map(|number| [number.saturating_sub(1), number.saturating_add(1)]);
    let is_possible = listed.map(Text::as_str).chain([OTHER]).any(|value| suits_all(Some(value)))
        || neighbours.any(|number| suits_all(Some(&number.to_string())));
    (!is_possible).then(|| Obstacle::Disjoint(key.clone()))
}

/// Whether the cloud provider or the kubelet sets this label, so that a pool need not define it.
fn is_set_by_provider(key: &str) -> bool {
    const DOMAINS: [&str; 7] = [
        "kubernetes.io",
        "beta.kubernetes.io",
        "failure-domain.beta.kubernetes.io",
        "node.kubernetes.io",
        "eks.amazonaws.com",
        "kubernetes.azure.com",
        "cloud.google.com",
    ];
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    DOMAINS.contains(&domain) || domain.starts_with("topology.") || domain.starts_with("karpenter.")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_pod_that_asks_for_too_many_values_is_taken_to_fit() {
        let pool = Object::with_kind(json!({"metadata": {"name": "general"}}).into(), &NODE_POOL, "");
        let asking_for = |count: usize| {
            let labels = (0..count).map(|n| Requirement::equality(&format!("example.com/label-{n}"), "yes"));
            obstacle(&pool, &Placement { node_selector: Selector(labels.collect()), ..Placement::default() })
        };
        assert!(matches!(asking_for(MOST_VALUES), Some(Obstacle::Undefined(_))));
        assert!(asking_for(MOST_VALUES + 1).is_none());
    }
}
