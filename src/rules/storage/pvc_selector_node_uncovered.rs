use std::cell::OnceCell;
use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::claim_consumer::Consumer;
use super::selector_claim::{refusing_class, selector_claims};
use super::waiting_claim::needs_free_volume;
use crate::cluster::View;
use crate::cluster::digest::{Claim, Node, StorageClass, Volume};
use crate::framework::Patterns;
use crate::json::Text;
use crate::k8s::{ClaimLike, ClaimOrigin, ClaimSpec, NodeAffinity, Selector};
use crate::rules::prelude::*;
use crate::wording::listed;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PvcSelectorNodeUncovered {
    selector_provisioners: Patterns,
}

impl Rule for PvcSelectorNodeUncovered {
    const META: Meta = Meta {
        id: "pvc-selector-node-uncovered",
        group: Group::Storage,
        action: Action::Deny,
        fix: Fix::Off,
        kinds: kind::CLAIM_HOLDERS,
        needs: kinds![STORAGE_CLASS, CSI_DRIVER, PV, PVC, NODE, RUNTIME_CLASS, CONFIG_MAP, ..WORKLOADS],
        reads_other_kinds: true,
        only_with: ClaimLike::TEMPLATE_KEYS,
        summary: "A claim with a selector has a matching PersistentVolume on some Nodes, but not on all that its Pod \
                  may get",
        why: "With WaitForFirstConsumer the scheduler does not prefer the Node that has the matching volume: it \
              assumes that the provisioner can make one anywhere. On any other Node the provisioner refuses the \
              selector, and the claim stays Pending even if a volume is added later. With the volume on one of two \
              Nodes, 13 of 20 claims stuck. Only the Nodes that the claim's Pods can use count, or every schedulable \
              Node if no such Pod is known. A Pod that follows other Pods by affinity, or a volume that names its Node \
              in `matchFields`, draws only a warning. The repair sets a claim's `volumeName` to a fitting volume that \
              no other claim names. `selectorProvisioners` lists provisioners that do take selectors.",
        remedy: "Add a matching PersistentVolume on each of those Nodes, pin the Pod to a Node that has one, or use a \
                 class whose provisioner is kubernetes.io/no-provisioner.",
        example: Example {
            cluster: "
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local-path}
provisioner: rancher.io/local-path
volumeBindingMode: WaitForFirstConsumer
---
{apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/hostname: a}}}
---
{apiVersion: v1, kind: Node, metadata: {name: b, labels: {kubernetes.io/hostname: b}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-a, labels: {disk: ssd}}
spec:
  storageClassName: local-path
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: /mnt/ssd}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]",
            bad: "
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: local-path
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  selector: {matchLabels: {disk: ssd}}",
            good: "
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  storageClassName: local-path
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
  volumeName: disk-a",
            ..Example::BASE
        },
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let consumers = OnceCell::new();
        for (claim, selector) in selector_claims(object) {
            let checked = self.check_claim(&claim, &selector, &consumers, object, cx, out);
            out.note(checked);
        }
        Ok(())
    }
}

impl PvcSelectorNodeUncovered {
    fn check_claim<'a>(
        &self,
        claim: &ClaimLike<'a>,
        selector: &Selector,
        consumers: &OnceCell<Known<Vec<Consumer<'a>>>>,
        object: &'a Object,
        cx: &Context<'a>,
        out: &mut Findings<'a>,
    ) -> Checked {
        let class = refusing_class(claim, &self.selector_provisioners, cx.cluster)?;
        let Some(class) = class.filter(|class| class.waits_for_consumer) else { return Ok(()) };
        let has_fitting = cx.cluster.table::<Volume>().free_for(&claim.spec, class.name()).complete()?.next().is_some();
        let is_everywhere = || {
            let fitting = cx.cluster.table::<Volume>().free_for(&claim.spec, class.name());
            fitting.seen().any(|volume| volume.spec.affinity.is_none())
        };
        if !has_fitting
            || cx.cluster.once((&claim.spec, class.name()), is_everywhere)
            || !needs_free_volume(claim, object, cx.cluster)?
        {
            return Ok(());
        }
        let consumers =
            consumers.get_or_init(|| Consumer::all_of(object, cx.cluster)).as_deref().map_err(|gap| *gap)?;
        let anywhere = [Consumer::default()];
        let users = if consumers.is_empty() { &anywhere[..] } else { consumers };
        let demand = Demand { claim: &claim.spec, class, users };
        let Some(gap) = cx.cluster.once(demand.key(), || Gap::of(&demand, cx.cluster))? else { return Ok(()) };
        let at = claim.at.dig(&["spec", "selector"]);
        if let Some(loose) = gap.loose_volume {
            let message = format!(
                "{loose} matches `{selector}`, but names its Node in `matchFields`, which Kubernetes ignores in a \
                 volume. So {claim} may bind it on {}, where its data is not.",
                gap.nodes
            );
            out.report(at, message).offending(selector).remedy("Pin the Pod to the volume's Node.").soften();
            return Ok(());
        }

        let message = format!(
            "No free PersistentVolume matches `{selector}` on {} {}. If the scheduler puts the Pod there, {} refuses \
             the selector and {claim} stays Pending for good, although {} would fit elsewhere.",
            if gap.is_one_node { "Node" } else { "Nodes" },
            gap.nodes,
            class.provisioner,
            gap.volumes,
        );
        let finding = out
            .report(at, message)
            .offending(selector)
            .rests_on_absence()
            .soften_if(users.iter().any(|user| user.follows_pods));
        if claim.origin == ClaimOrigin::Claim {
            let spares = cx.cluster.once(demand.key(), || Spares::of(&demand, cx).map(Arc::new))?;
            let spare = spares.for_claim(object);
            let name = spare.unwrap_or("NAME");
            finding.remedy(format!("Set `volumeName: {name}`, or add a matching PersistentVolume on each Node."));
            if consumers.is_empty() {
                finding.offer_opt_out();
            }
            if spare.is_some() {
                let change = Change::Set(object.spec().get("volumeName"), name.into());
                finding.repair(format!("set `volumeName` to `{name}`"), [change]);
            }
        }
        Ok(())
    }
}

/// What decides which volumes and Nodes a claim can use.
struct Demand<'d, 'a> {
    claim: &'d ClaimSpec,
    class: Stored<'a, StorageClass>,
    users: &'d [Consumer<'a>],
}

impl<'a> Demand<'_, 'a> {
    fn key(&self) -> impl Hash {
        (self.claim, self.class.name(), self.users)
    }

    fn fitting_volumes(&self, cluster: View<'a>) -> Known<Vec<Stored<'a, Volume>>> {
        Ok(cluster.table::<Volume>().free_for(self.claim, self.class.name()).complete()?.collect())
    }
}

/// The Nodes that have no fitting volume, in words.
#[derive(Clone)]
struct Gap {
    nodes: String,
    is_one_node: bool,
    volumes: String,
    /// A fitting volume that names its Node only in `matchFields`.
    loose_volume: Option<String>,
}

impl Gap {
    fn of<'a>(demand: &Demand<'_, 'a>, cluster: View<'a>) -> Known<Option<Self>> {
        let volumes = demand.fitting_volumes(cluster)?;
        let uncovered = uncovered_nodes(&volumes, demand.users, &demand.class, cluster)?;
        let is_loose =
            |volume: &&Stored<'_, Volume>| volume.spec.affinity.iter().any(NodeAffinity::has_term_of_fields_alone);
        Ok((!uncovered.is_empty()).then(|| Self {
            nodes: listed(&uncovered),
            is_one_node: uncovered.len() == 1,
            volumes: listed(volumes.iter().map(Stored::name)),
            loose_volume: volumes.iter().find(is_loose).map(|volume| volume.meta.to_string()),
        }))
    }
}

fn uncovered_nodes<'a>(
    volumes: &[Stored<'a, Volume>],
    users: &[Consumer<'_>],
    class: &StorageClass,
    cluster: View<'a>,
) -> Known<Vec<&'a str>> {
    let affinities = || volumes.iter().filter_map(|volume| volume.spec.affinity.as_ref());
    let is_candidate =
        |node: &Stored<'_, Node>| users.iter().any(|user| user.may_use(*node)) && class.allows(&node.meta.labels);
    let nodes = cluster.cached().table::<Node>();
    let mut covered: HashSet<&str> = HashSet::default();
    for affinity in affinities() {
        nodes.find_matching(affinity, |node| {
            covered.insert(node.name());
            false
        })?;
    }
    let uncovered = nodes.all("").complete()?.filter(|node| !covered.contains(node.name()) && is_candidate(node));
    let uncovered: Vec<&str> = uncovered.map(|node| node.name()).collect();

    // One such Node is proof enough, so only one has to be read again.
    for (position, name) in uncovered.iter().enumerate() {
        let node = cluster.table::<Node>().get("", name)?;
        if node.is_some_and(|node| {
            is_candidate(&node) && !affinities().any(|affinity| affinity.matches(name, &node.meta.labels))
        }) {
            return Ok(uncovered[position..].to_vec());
        }
    }
    Ok(Vec::new())
}

/// For each claim, the smallest fitting volume that its Pod can reach and that no other claim names.
struct Spares {
    /// By namespace and name. Files are all repaired at once, so the claims that sort first choose first.
    chosen: HashMap<(Text, Text), Option<Text>>,
    /// For a claim that is not stored.
    next: Option<Text>,
}

impl Spares {
    fn of<'a>(demand: &Demand<'_, 'a>, cx: &Context<'a>) -> Known<Self> {
        let (claims, nodes) = (cx.cluster.for_repair().table::<Claim>(), cx.cluster.cached().table::<Node>());
        let mut volumes = demand.fitting_volumes(cx.cluster)?;
        volumes.sort_by_key(|volume| volume.spec.size);
        let mut spare = VecDeque::new();
        for volume in volumes {
            let usable = |node: Stored<'_, Node>| demand.users.iter().any(|user| user.may_use(node));
            let reachable =
                volume.spec.affinity.as_ref().map_or(Ok(None), |affinity| nodes.find_matching(affinity, usable))?;
            if reachable.is_some() && claims.referring_from_anywhere(&kind::PV, "", volume.name()).first()?.is_none() {
                spare.push_back(volume);
            }
        }
        let smallest = |spare: &VecDeque<Stored<'_, Volume>>| spare.front().map(|volume| volume.meta.name.clone());
        let mut chosen = HashMap::default();
        for rival in claims.tagged("", Claim::SELECTING, "").seen().take_while(|_| cx.request.is_none()) {
            if rival.spec.selector == demand.claim.selector {
                chosen.insert((Text::clone(&rival.meta.namespace), rival.meta.name.clone()), smallest(&spare));
            }
            let suits = |volume: &Stored<'_, Volume>| {
                let is_selected = rival.spec.selector.iter().all(|selector| selector.matches(&volume.meta.labels));
                is_selected && volume.spec.can_hold(&rival.spec)
            };
            if let Some(taken) = spare.iter().position(suits) {
                spare.remove(taken);
            }
        }
        Ok(Self { chosen, next: smallest(&spare) })
    }

    fn for_claim(&self, claim: &Object) -> Option<&str> {
        self.chosen.get(&(claim.namespace().into(), claim.name().into())).unwrap_or(&self.next).as_deref()
    }
}
