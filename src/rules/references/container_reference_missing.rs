use foldhash::HashSet;

use crate::rules::prelude::*;
use crate::wording::listed;

/// Sidecars that a mesh adds to the Pod after its template is written.
const INJECTED: [&str; 2] = ["istio-proxy", "linkerd-proxy"];

#[derive(Default, Serialize, Deserialize)]
pub struct ContainerReferenceMissing {}

impl Rule for ContainerReferenceMissing {
    const META: Meta = Meta {
        id: "container-reference-missing",
        group: Group::References,
        kinds: kind::WORKLOADS,
        only_with: &["resourceFieldRef"],
        summary: "A `resourceFieldRef` names a container that the Pod does not have",
        why: "The API server does not compare the name. The Pod waits in CreateContainerConfigError, or for a volume in \
              ContainerCreating. The sidecars of Istio and Linkerd are taken to be there.",
        remedy: "Correct `containerName`. In a variable, leave it out to mean the same container.",
        example: example!(
            start =
                [deployment!("web"), "\n      containers:\n      - name: app\n        image: web:1.0\n        env:"],
            bad = "\n        - {name: MEMORY, valueFrom: {resourceFieldRef: {containerName: web, resource: limits.memory}}}",
            good = "\n        - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory}}}",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, _: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        let Some(pod) = object.pod() else { return Ok(()) };
        let variables = pod.containers().flat_map(|container| container.at.get("env").items());
        let sources = pod.volumes().flat_map(|volume| volume.dig(&["projected", "sources"]).items().chain([volume]));
        let files = sources.flat_map(|source| source.dig(&["downwardAPI", "items"]).items());
        let holders = variables.map(|variable| variable.get("valueFrom")).chain(files);
        let mut containers: Option<HashSet<&str>> = None;
        for at in holders.map(|holder| holder.dig(&["resourceFieldRef", "containerName"])) {
            let names = || pod.regular_containers().map(|container| container.name());
            if let Some(name) = at.non_empty()
                && !containers.get_or_insert_with(|| names().chain(INJECTED).collect()).contains(name)
            {
                let hint = if out.wants_hints() { format!(", only {}", listed(names())) } else { String::new() };
                out.report(at, format!("There is no container `{name}`{hint}. The Pod will not start."));
            }
        }
        Ok(())
    }
}
