//! Above 32 MiB of input, objects are kept packed. That must change no result.

use super::each;
use crate::support::{Folder, Run, repository};

const WIDGETS: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, size: large}
---
# A definition gives the scope even if its own apiVersion is wrong.
apiVersion: apiextensions/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gadget, plural: gadgets}
  versions: [{name: v1, served: true, storage: true}]
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: other, uid: b}}
---
# In a namespace, it would lose its owner.
apiVersion: example.com/v1
kind: Gadget
metadata: {name: a, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: b}]}
---
apiVersion: v1
kind: Pod
metadata: {generateName: job-}
spec:
  containers:
  - {name: a, image: 'app:1', resources: &tiny {limits: {memory: 512m}}}
  - {name: b, image: 'app:1', resources: *tiny}
";

/// The output of `check` on the paths and a file of comments, which must be the same whatever that file's size.
fn same_when_large(args: &[&str]) -> String {
    let folder = Folder::new();
    let widgets = folder.write("widgets.yaml", WIDGETS);
    let [small, large] = [1, 33 << 20].map(|bytes| {
        let padding = folder.write("padding.yaml", format!("#{}\n", "x".repeat(bytes)));
        let args: Vec<&str> = args.iter().map(|arg| if *arg == "PADDING" { &padding } else { *arg }).collect();
        let output =
            Run::plimsoll(&["check", "--complete", &widgets, &padding]).args(&args).dir(repository("")).output();
        (output.code, output.stdout, output.stderr)
    });
    assert_eq!(small, large);
    small.1
}

#[test]
fn findings_with_alternatives_definitions_and_mutations() {
    let paths = ["examples/faults", "tests/data/incidents", "--policy", "examples/mutations/add-label.yaml"];
    let report: serde_json::Value =
        serde_json::from_str(&same_when_large(&[&paths[..], &["-o", "json"]].concat())).unwrap();
    assert!(report["findings"].as_array().unwrap().len() > 20, "{report}");
    let paths = each(&report, "/path");
    for path in ["/size", "/spec/containers/0/resources/limits/memory", "/spec/containers/1/resources/limits/memory"] {
        assert!(paths.contains(&path.into()), "{path} in {paths:?}");
    }
}

#[test]
fn repairs() {
    assert!(same_when_large(&["examples/faults", "--diff"]).contains("+++"));
}

#[test]
fn a_change_with_deletes() {
    let args = ["examples/faults/cluster.yaml", "--before", "examples/faults", "--before", "PADDING", "-o", "json"];
    assert!(same_when_large(&args).contains("Only the change is judged"));
}
