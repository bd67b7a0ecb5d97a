//! Runs a policy's mutations in order. Each one is applied whole or not at all.
//!
//! An expression reads the object with the API server's defaults, and only what it changes is carried over to
//! the object as it was written. So neither a patch nor a file gains a default.

mod merge;
mod patch;
mod result;

use self::merge::Merge;
use super::definition::Policy;
use super::reader::{Read, Reader};
use super::run::{BindingRun, WITHHELD};
use super::subject::{Inputs, Subject};
use crate::cel::{Environment, Error, Evaluation, Expected, Program};
use crate::cluster::{Unknown, WhyUnknown};
use crate::json::{At, Edit, Json, carry_over, edits_between, locate_all};
use crate::k8s::{Object, Operation, defaults, kind};
use crate::schema::{Dialect, KindSchema};

#[derive(Clone, Copy, PartialEq)]
pub enum PatchType {
    ApplyConfiguration,
    JsonPatch,
}

pub struct Mutation {
    pub patch_type: PatchType,
    pub program: Program,
}

/// Why a mutation was not applied.
pub enum Failure {
    Invalid(String),
    /// It merges a list of a kind whose schema was not given.
    UnknownSchema,
}

/// What one policy's mutations have made of the object so far.
#[derive(Default)]
pub struct Progress {
    /// `None` while it is unchanged.
    pub written: Option<Object>,
    /// The last mutation's result in the form that expressions read, if that is not `written` itself.
    latest: Option<Json>,
    /// Whether `latest` has yet to get the defaults of what that mutation added.
    lacks_defaults: bool,
}

impl Mutation {
    pub fn read<'a>(reader: &Reader<'a>, at: At<'a>, environment: Environment<'_>) -> Read<Self> {
        reader.required(at.get("patchType"))?;
        let choices = [
            ("ApplyConfiguration", (PatchType::ApplyConfiguration, "applyConfiguration", Expected::Object)),
            ("JSONPatch", (PatchType::JsonPatch, "jsonPatch", Expected::Patches)),
        ];
        let (patch_type, key, expected) = reader.choice(at.get("patchType"), &choices)?;
        reader.fields(at, &["patchType", key])?;
        reader.fields(at.get(key), &["expression"])?;
        Ok(Self { patch_type, program: reader.program(at.get(key).get("expression"), environment, expected)? })
    }
}

impl PatchType {
    /// `object` with `change`, the value of a mutation's expression, applied. `None` if that changes nothing.
    pub fn apply(
        self,
        object: &Json,
        change: &Json,
        schema: Option<KindSchema<'_>>,
        replaces_atomic: bool,
    ) -> Result<Option<Json>, Failure> {
        let changed = match (self, change) {
            (Self::JsonPatch, _) => patch::apply(object, change).map_err(Failure::Invalid)?,
            (Self::ApplyConfiguration, Json::Map(_)) => {
                let merge = Merge { replaces_atomic, knows_kind: schema.is_some() };
                Some(merge.object(object, change, schema.map(|schema| schema.root))?)
            }
            (Self::ApplyConfiguration, _) => return Err(Failure::Invalid("the expression must give an Object".into())),
        };
        let Some(changed) = changed.filter(|changed| changed != object) else { return Ok(None) };
        // The API server prunes and validates a custom resource later, so a JSON Patch may leave anything in one.
        let strict = schema.filter(|schema| schema.dialect == Dialect::BuiltIn || self == Self::ApplyConfiguration);
        result::check(object, &changed, strict.map(|schema| schema.root))?;
        Ok(Some(changed))
    }
}

impl Policy {
    pub fn can_mutate(&self, subject: &Subject<'_>) -> bool {
        if !subject.is_template {
            return matches!(subject.target.operation, Operation::Create | Operation::Update);
        }
        // A Deployment makes ReplicaSets without end if theirs differ from its template, and a Job's is immutable.
        let is_fixed = subject.object.is_managed()
            || subject.object.is(&kind::JOB) && subject.target.operation != Operation::Create;
        // Kyverno does not move the paths of a JSON Patch into the template. The Pods get it when they are made.
        let has_json_patch = self.mutations.iter().any(|mutation| mutation.patch_type == PatchType::JsonPatch);
        !is_fixed && !has_json_patch && subject.target.operation != Operation::Delete
    }
}

impl BindingRun<'_, '_> {
    pub fn mutate(&mut self, params: Option<&Json>, progress: &mut Progress) {
        let (policy, subject) = (self.policy, self.subject);
        for (position, mutation) in policy.mutations.iter().enumerate() {
            if std::mem::take(&mut progress.lacks_defaults) {
                progress.latest = progress.written.as_ref().map(|written| subject.presented(written));
            }
            let before = progress.latest.as_ref().or(progress.written.as_ref().map(Object::json));
            let before = before.unwrap_or_else(|| subject.document());
            let inputs = Inputs { object: Some(before), ..Inputs::new(policy, subject, params) };
            // Each mutation computes the variables anew, from the object as it then is.
            let mut evaluation = Evaluation::new(&inputs, &policy.variables);
            if position == 0 && !self.conditions_hold(&mut evaluation, &inputs) {
                return;
            }
            let result = evaluation.run_to_json(&mutation.program).map_err(|error| inputs.unknown_if_unassigned(error));
            let change = match result {
                Ok(change) => change,
                // The later mutations may rely on this one.
                Err(Error::Unknown) => return self.note_unknown(&inputs),
                Err(error) => {
                    self.fail(self.explain(&mutation.program, &error));
                    continue;
                }
            };
            match self.apply(mutation.patch_type, before, &change) {
                Ok(None) => {}
                Ok(Some(after)) => {
                    let written = progress.written.as_ref().unwrap_or(subject.object);
                    // Kyverno applies no defaults between one policy's mutations, so an empty map stays for the next.
                    let has_next = policy.kyverno.is_none()
                        && (policy.mutations.len() > 1 || policy.params.is_some() || policy.bindings.len() > 1);
                    let lacks_defaults =
                        has_next && edits_between(before, &after).iter().any(defaults::may_need_defaults);
                    let (written, latest) = match std::ptr::eq(before, written.json()) {
                        true => (written.with_json(after), None),
                        false => (with_change(written, subject.is_template, before, &after), Some(after)),
                    };
                    *progress = Progress { written: Some(written), latest, lacks_defaults };
                }
                Err(Failure::UnknownSchema) => {
                    return self.out.note(Err(Unknown { kind: &kind::CRD, why: WhyUnknown::NotGiven }));
                }
                Err(Failure::Invalid(cause)) => {
                    let cause = if self.sees_secrets() && cause.contains('"') { WITHHELD } else { &cause };
                    self.fail(format!("mutation {position} could not be applied: {cause}"));
                }
            }
        }
    }

    fn apply(&self, patch_type: PatchType, object: &Json, change: &Json) -> Result<Option<Json>, Failure> {
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| At::new(object).get(key).text());
        let schema = self.policy.kinds.schemas.get(api_version, kind);
        let schema = schema.or_else(|| self.subject.cluster.schemas().get(api_version, kind));
        patch_type.apply(object, change, schema, self.policy.kyverno.is_some())
    }
}

/// `written` with the change from `before` to `after`, which are views of it or of its Pod template.
fn with_change(written: &Object, is_template: bool, before: &Json, after: &Json) -> Object {
    let Some(template) = written.pod_template().filter(|_| is_template) else {
        return written.with_json(carry_over(before, after, written.json()));
    };
    let mut json = written.json().share();
    let path = locate_all(written.json(), &[template]).pop().unwrap_or_default();
    Edit::Set(path, carry_over(before, after, template.value().unwrap_or(&Json::Null))).apply(&mut json);
    written.with_json(json)
}
