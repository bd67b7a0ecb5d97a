//! Input so large that rules take their short cuts. The fault must still be found.

use serde_json::{Value, json};

use crate::support::Run;

const ITEMS: usize = 20_000;

fn list(item: impl Fn(usize) -> Value) -> Value {
    (1..=ITEMS).map(item).collect()
}

fn map(prefix: &str) -> Value {
    (1..=ITEMS).map(|n| (format!("{prefix}-{n}"), "1")).collect()
}

fn object(api_version: &str, kind: &str, spec: Value) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec})
}

/// Checks a Deployment of two replicas, in a cluster of one Node and `others`.
fn report_on(rule: &str, template: Value, others: &[Value]) -> Value {
    let deployment = object("apps/v1", "Deployment", json!({"replicas": 2, "template": template}));
    let items = [&[deployment, object("v1", "Node", json!({}))], others].concat();
    let input = json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string();
    let run = Run::plimsoll(&["check", "--complete", "--set", "all=off", "--set", &format!("{rule}=deny"), "-"]);
    run.args(&["--fail-on", "warn", "--output", "json"]).stdin(input).output().exits(1).json()
}

fn is_reported(rule: &str, template: Value, others: &[Value]) {
    assert_eq!(report_on(rule, template, others)["findings"][0]["rule"], rule);
}

#[test]
fn host_ports_and_labels() {
    let ports = list(|n| json!({"containerPort": n, "hostPort": n}));
    let template = json!({"metadata": {"labels": map("label")}, "spec": {"containers": [{"ports": ports}]}});
    is_reported("host-port-conflict", template, &[]);
}

#[test]
fn many_holders_of_one_host_port() {
    let template = json!({"spec": {"containers": [{"ports": [{"containerPort": 80, "hostPort": 80}]}]}});
    let holder = |n| {
        let mut holder = object("apps/v1", "Deployment", json!({"template": template}));
        holder["metadata"]["name"] = json!(format!("holder-{n}"));
        holder
    };
    let holders: Vec<Value> = (0..500).map(holder).collect();
    let report = report_on("host-port-conflict", template.clone(), &holders);
    assert_eq!(report["findings"].as_array().unwrap().len(), 501);
}

#[test]
fn affinity_terms_and_node_selector() {
    let terms = list(|n| json!({"matchExpressions": [{"key": format!("key-{n}"), "operator": "Exists"}]}));
    let affinity = json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}});
    let spec = json!({"nodeSelector": map("label"), "affinity": {"nodeAffinity": affinity}});
    is_reported("node-selector-unmatched", json!({"spec": spec}), &[]);
}

#[test]
fn pod_level_requests_and_containers() {
    let containers = list(|n| json!({"name": format!("app-{n}"), "resources": {"requests": {"cpu": "1"}}}));
    let spec = json!({"resources": {"requests": map("hugepages")}, "containers": containers});
    let range = object("v1", "LimitRange", json!({"limits": [{"type": "Pod", "max": {"cpu": "1"}}]}));
    is_reported("limit-range-violated", json!({"spec": spec}), &[range]);
}

#[test]
fn claims_and_volumes() {
    let claim = json!({"spec": {"storageClassName": "a", "selector": {}}});
    let volumes = list(|n| json!({"name": format!("data-{n}"), "ephemeral": {"volumeClaimTemplate": claim}}));
    let class = json!({
        "apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "a"},
        "provisioner": "rancher.io/local-path", "volumeBindingMode": "WaitForFirstConsumer",
    });
    let elsewhere = json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": "disk", "operator": "Exists"}]}]});
    let volume =
        object("v1", "PersistentVolume", json!({"storageClassName": "a", "nodeAffinity": {"required": elsewhere}}));
    is_reported("pvc-selector-node-uncovered", json!({"spec": {"volumes": volumes}}), &[class, volume]);
}

#[test]
fn mounts_beyond_the_cap_count_as_unchecked() {
    let mounts = list(|n| json!({"name": "files", "mountPath": format!("/{n}"), "subPath": format!("other-{n}")}));
    let items: Value = (0..100).map(|n| json!({"key": "key", "path": format!("file-{n}")})).collect();
    let volume = json!({"name": "files", "configMap": {"name": "a", "items": items}});
    let template = json!({"spec": {"containers": [{"volumeMounts": mounts}], "volumes": [volume]}});
    let report = report_on("subpath-missing", template, &[]);
    assert_eq!(report["findings"].as_array().unwrap().len(), 256);
    assert_eq!(report["unchecked"][0]["rule"], "subpath-missing");
}

#[test]
fn backends_beyond_the_cap_count_as_unchecked() {
    let ports = json!([{"containerPort": 80}]);
    let template = json!({"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"ports": ports}]}});
    let service = object("v1", "Service", json!({"selector": {"app": "a"}, "ports": [{"port": 80}]}));
    let backend =
        |n| json!({"service": {"name": if n == 1 { "a".into() } else { format!("a-{n}") }, "port": {"number": 80}}});
    let paths = list(|n| json!({"path": format!("/{n}"), "backend": backend(n)}));
    let ingress = object("networking.k8s.io/v1", "Ingress", json!({"rules": [{"http": {"paths": paths}}]}));
    let policy = object("networking.k8s.io/v1", "NetworkPolicy", json!({"podSelector": {}}));
    let report = report_on("network-policy-blocks-ingress", template, &[service, ingress, policy]);
    assert_eq!(report["findings"][0]["rule"], "network-policy-blocks-ingress");
    assert_eq!(report["unchecked"][0]["rule"], "network-policy-blocks-ingress");
}
