//! What the API server's own code refuses in Kubernetes' kinds.
//!
//! One walk follows the built-in table. It checks types, enums and required fields from the table, and hands each
//! object to the checks for its type. A check is here only if every supported release makes it, or if it tests the
//! release.

mod autoscaler;
mod config;
mod container;
mod extensions;
pub mod metadata;
mod networking;
mod pod;
mod quota;
mod rbac;
mod scheduling;
mod storage;
mod workload;

use super::faults::{Basis, Faults, is_given};
use super::placeholder::known;
use super::types::{check_scalar, fits, report_mismatch};
use crate::json::{At, Json};
use crate::k8s::{Object, Release};
use crate::schema::{Field, Schema, Type, built_in};

/// OpenAPI calls these required, but the API server accepts their zero value.
const NOT_ENFORCED: [(&str, &str); 20] = [
    ("CSIDriver", "spec"),
    ("CSINode", "spec"),
    ("CSINodeSpec", "drivers"),
    ("CustomResourceDefinitionVersion", "served"),
    ("CustomResourceDefinitionVersion", "storage"),
    ("Event", "involvedObject"),
    ("EventSeries", "count"),
    ("EventSeries", "lastObservedTime"),
    ("ForZone", "name"),
    ("HTTPHeader", "value"),
    ("ISCSIPersistentVolumeSource", "lun"),
    ("ISCSIVolumeSource", "lun"),
    ("LimitRangeSpec", "limits"),
    ("PodFailurePolicy", "rules"),
    ("PreferredSchedulingTerm", "preference"),
    ("ScaleIOPersistentVolumeSource", "secretRef"),
    ("ScaleIOVolumeSource", "secretRef"),
    ("SleepAction", "seconds"),
    ("Sysctl", "value"),
    ("TokenRequest", "audience"),
];

/// The API server decodes these, but ignores or drops them before it validates, always or while a feature gate is off.
const NOT_VALIDATED: [(&str, &str); 16] = [
    ("Container", "resizePolicy"),
    ("JobSpec", "successPolicy"),
    ("JobTemplateSpec", "metadata"),
    ("MetricIdentifier", "selector"),
    ("NodeSpec", "configSource"),
    ("ObjectMeta", "managedFields"),
    ("ObjectMeta", "ownerReferences"),
    ("PersistentVolumeClaim", "status"),
    ("PersistentVolumeClaimSpec", "dataSource"),
    ("PersistentVolumeClaimSpec", "dataSourceRef"),
    ("PodSpec", "ephemeralContainers"),
    ("PodSpec", "resourceClaims"),
    ("ResourceRequirements", "claims"),
    ("RollingUpdateStatefulSetStrategy", "maxUnavailable"),
    ("SecurityContext", "procMount"),
    ("VolumeProjection", "clusterTrustBundle"),
];

/// How far the API server goes with a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Decoded,
    Validated,
}

pub struct Validation<'a, 'f> {
    pub object: &'a Object,
    pub release: Option<Release>,
    pub faults: &'f mut Faults<'a>,
}

impl<'a> Validation<'a, '_> {
    pub fn run(&mut self, root: Schema<'a>) {
        let api_version = self.object.root().get("apiVersion").text();
        // The validation of these changes from release to release.
        let is_unsettled = ["alpha", "beta", "resource.k8s.io"].iter().any(|part| api_version.contains(part));
        let is_in_table = built_in::kind(api_version, self.object.kind_name()).is_some();
        let depth = if is_in_table && !is_unsettled { Depth::Validated } else { Depth::Decoded };
        if depth == Depth::Validated {
            metadata::check(self.object, metadata::name_form(self.object), self.faults);
        }
        self.visit(self.object.root(), root, depth);
    }

    pub fn visit(&mut self, at: At<'a>, schema: Schema<'a>, depth: Depth) {
        let Some(value) = at.value() else { return };
        match value {
            // Go also takes bytes as a list of numbers.
            Json::List(_) if schema.format == "byte" && at.items().all(|item| item.int().is_some()) => {}
            _ if !fits(value, schema) => report_mismatch(value, at, schema, self.faults),
            Json::List(_) => {
                let Some(of_item) = schema.items() else { return };
                for item in at.items() {
                    match item.value() {
                        None if depth == Depth::Validated => self.check_object(item, of_item),
                        _ => self.visit(item, of_item, depth),
                    }
                }
            }
            Json::Map(_) => self.visit_members(at, schema, depth),
            _ => {
                check_scalar(at, schema, self.faults);
                if depth == Depth::Validated {
                    self.check_enum(at, schema);
                }
            }
        }
    }

    fn visit_members(&mut self, at: At<'a>, schema: Schema<'a>, depth: Depth) {
        let is_root = at.value().is_some_and(|value| std::ptr::eq(value, self.object.json()));
        for (key, member) in at.members().filter(|(key, _)| !(is_root && *key == "status")) {
            match (schema.field(key), schema.values()) {
                (Some((field, of_field)), _) => {
                    let depth = if is_validated(schema, field) { depth } else { Depth::Decoded };
                    // A schema's `items` may be a list or a boolean as well, so the table calls it any value.
                    let nests_schema = schema.name == "JSONSchemaProps"
                        && matches!((key, member.value()), ("items" | "additionalProperties", Some(Json::Map(_))));
                    self.visit(member, if nests_schema { schema } else { of_field }, depth);
                }
                (None, Some(of_value)) => self.visit(member, of_value, depth),
                (None, None) => {}
            }
        }
        if depth == Depth::Validated {
            self.check_object(at, schema);
        }
    }

    fn check_enum(&mut self, at: At<'a>, schema: Schema<'a>) {
        let Some(text) = (!schema.allowed.is_empty()).then(|| known(at)).flatten() else { return };
        let allowed = || schema.node().allowed.iter().map(|value| At::new(value).text());
        let may_be_new =
            self.release > Some(built_in::newest_release()) && !allowed().any(|value| value.eq_ignore_ascii_case(text));
        if !allowed().any(|value| value == text) && !may_be_new {
            self.faults.not_allowed(at, &allowed().filter(|value| !value.is_empty()).collect::<Vec<_>>());
        }
    }

    fn check_object(&mut self, at: At<'a>, schema: Schema<'a>) {
        let name = schema.node().name.as_str();
        if schema.value_type != Type::Object || name.is_empty() {
            return;
        }
        for (field, _) in schema.fields().filter(|(field, _)| field.is_required) {
            let place = at.get(&field.name);
            if !is_given(place) && is_validated(schema, field) && !NOT_ENFORCED.contains(&(name, &field.name)) {
                self.faults.missing(place, &format!("`{}`", field.name));
            }
        }
        // Types of different groups may share a name.
        match self.object.group() {
            "" | "apps" | "batch" => {
                workload::check(name, at, self);
                pod::check(name, at, self);
                container::check(name, at, self.faults);
                storage::check(name, at, schema, self.faults);
                quota::check(name, at, self.faults);
                config::check(name, at, self.faults);
                networking::check(name, at, self);
            }
            "networking.k8s.io" => networking::check(name, at, self),
            "policy" => workload::check(name, at, self),
            "autoscaling" => autoscaler::check(name, at, self),
            "rbac.authorization.k8s.io" => rbac::check(name, at, self.faults),
            "admissionregistration.k8s.io" | "apiextensions.k8s.io" => extensions::check(name, at, self.faults),
            _ => {}
        }
        scheduling::check(name, at, self.faults);
    }

    /// Reports what only the releases before `minor` refuse.
    fn invalid_before(&mut self, minor: u16, at: At<'a>, problem: &str) {
        match self.release {
            Some(release) if release >= Release(minor) => {}
            Some(_) => _ = self.faults.invalid(at, problem),
            None => _ = self.faults.invalid(at, format!("{problem} before 1.{minor}")).basis(Basis::OlderReleases),
        }
    }

    fn is_at_least(&self, minor: u16) -> bool {
        self.release.is_none_or(|release| release >= Release(minor))
    }
}

/// A field that came after the table's first release starts behind a feature gate.
fn is_validated(owner: Schema<'_>, field: &Field) -> bool {
    field.releases.first.is_none() && !NOT_VALIDATED.contains(&(&owner.name, &field.name))
}
