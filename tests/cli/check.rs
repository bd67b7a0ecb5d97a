//! `plimsoll check` on files and folders. The tests name the rules that they use, so that a new rule breaks none.

mod changes;
mod fields;
mod file_names;
mod finding_files;
mod fixing;
mod large_input;
mod listing;
mod reading;
mod reports;
mod repositories;

use serde_json::Value;

use crate::support::{Output, Run};

const CLUSTER: &str = include_str!("../fixtures/faulty-cluster.yaml");

const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: web
    image: nginx:1.27
";

const RULES: [&str; 7] = [
    "all=off",
    "bare-pod=warn",
    "kubelet-label-reserved=deny",
    "node-label-reserved=deny",
    "pv-node-affinity-unmatched=warn",
    "pvc-selector-node-uncovered=deny",
    "pvc-selector-unprovisionable=deny",
];

fn command(name: &str, args: &[&str]) -> Run {
    RULES.iter().fold(Run::plimsoll(&[name]), |run, rule| run.args(&["--set", rule])).args(args)
}

fn check(args: &[&str]) -> Output {
    command("check", args).output()
}

fn check_json(args: &[&str]) -> Value {
    command("check", args).args(&["--output", "json"]).output().json()
}

fn check_piped(text: impl AsRef<[u8]>, args: &[&str]) -> Output {
    command("check", &["-"]).args(args).stdin(text).output()
}

fn pod(name: &str) -> String {
    POD.replacen("name: web", &format!("name: {name}"), 1)
}

/// One field of each finding, by its JSON Pointer.
fn each(report: &Value, pointer: &str) -> Vec<Value> {
    report["findings"].as_array().unwrap().iter().map(|own| own.pointer(pointer).cloned().unwrap_or_default()).collect()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}
