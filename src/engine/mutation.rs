//! Runs the mutating policies in order, each on the last one's result, and judges what comes out.

use std::cell::OnceCell;

use super::decide::NamespaceMatches;
use super::evaluate::{Run, Selection, located};
use super::{Active, Engine, Input, Mutations, Subject, Unchecked, Verdict};
use crate::cluster::View;
use crate::config::{Mode, Setting};
use crate::finding::{Action, Excepted, Finding, Repair};
use crate::framework::{Context, Findings, Reinvocation};
use crate::json::{Edit, Json, PatchOp, Path, Text, carry_over, edits_between, path_in_original};
use crate::k8s::{Object, Request, defaults};
use crate::wording::counted;

/// What one policy did to the object.
#[derive(Debug)]
pub struct Mutation {
    pub policy: Text,
    /// Its edits apply to the result of the mutations before it.
    pub repair: Repair,
    /// Whether `check --fix` writes it into the file.
    pub is_written: bool,
}

/// The object, once a policy has changed it.
pub(super) struct Mutated {
    pub object: Object,
    /// It is a request's object, and the API server will add defaults to what was changed.
    lacks_defaults: bool,
}

impl Engine {
    pub(super) fn judge_with_mutations(&self, input: &Input<'_>, selection: Selection) -> Verdict {
        let mut verdict = Verdict::default();
        let Some(mutated) = self.mutate(input, &mut verdict) else {
            return joined(input, verdict, self.run_rules(input, selection));
        };
        // A repair's edits must fit the object that the patch is applied to, which has no further defaults.
        let object = match mutated.lacks_defaults && !input.repairs_only {
            true => mutated.object.with_json(defaults::after_mutation(&mutated.object)),
            false => mutated.object,
        };
        let has_repairs = || self.rules_for(&object).iter().any(|index| self.active[*index].repairs_anywhere);
        let mut later = match !input.repairs_only || has_repairs() {
            true => input.with_object(&object, |input| self.run_rules(input, selection)),
            false => Verdict::default(),
        };
        if !input.repairs_only {
            let findings =
                later.findings.iter_mut().chain(later.excepted.iter_mut().map(|excepted| &mut excepted.finding));
            findings.for_each(|finding| point_at_original(finding, object.json(), input.object().json()));
        }
        joined(input, verdict, later)
    }

    pub fn has_mutations(&self) -> bool {
        self.has_mutations
    }

    /// The object after the mutating policies. `None` if they leave it as it is.
    pub fn mutated(&self, input: &Input<'_>) -> Option<Object> {
        Some(self.mutate(input, &mut Verdict::default())?.object)
    }

    pub(super) fn mutate(&self, input: &Input<'_>, verdict: &mut Verdict) -> Option<Mutated> {
        let is_pending = match input.subject {
            Subject::Request(_) => input.mutations != Mutations::Applied,
            // A stored object was mutated when it was admitted.
            Subject::Stored(object) | Subject::Changed { new: object, .. } => {
                self.mode == Mode::Files && !defaults::is_stored(object.json())
            }
            Subject::Removed(_) | Subject::Dependent { .. } => false,
        };
        if !self.has_mutations || !is_pending || self.is_excluded(input) {
            return None;
        }
        let run = Run::new(self, input);
        let view = View::new(&run.stored_only, &self.access, &run.log);
        let matches = NamespaceMatches::of(&self.config, input.object(), view);
        let mut pipeline = Pipeline { engine: self, run: &run, verdict, mutated: None, with_defaults: OnceCell::new() };
        let mut to_repeat = Vec::new();
        let rules = self.rules_for(input.object()).iter().map(|index| &self.active[*index]);
        for policy in rules.filter(|rule| rule.built.scope.mutates.is_some()) {
            let setting = matches.setting(&self.config, policy);
            if setting.action == Action::Off {
                continue;
            }
            let is_invoked = pipeline.step(policy, setting);
            if is_invoked && policy.built.scope.mutates == Some(Reinvocation::IfNeeded) {
                to_repeat.push((policy, setting));
            }
        }
        // The API server too runs these once more after any change, even their own.
        if pipeline.mutated.is_some() {
            to_repeat.into_iter().for_each(|(policy, setting)| _ = pipeline.step(policy, setting));
        }
        pipeline.verdict.denial_reads.append(&mut run.log.urgent.borrow_mut());
        pipeline.mutated
    }
}

/// `first` is what the mutating policies said, and `later` what the other rules said of their result.
fn joined(input: &Input<'_>, mut first: Verdict, mut later: Verdict) -> Verdict {
    if input.repairs_only {
        // The validating phase runs those rules again, on the final object.
        later.excepted.clear();
        later.unchecked.clear();
        let applied = first.mutations.drain(..).map(|mutation| as_finding(mutation.policy, mutation.repair));
        first.findings.extend(applied);
    }
    // Under `serve --dry-run` the mutating phase has reported these already.
    if input.mutations != Mutations::Withheld {
        later.findings.splice(0..0, first.findings);
        later.excepted.extend(first.excepted);
        later.unchecked.extend(first.unchecked);
    }
    later.denial_reads.extend(first.denial_reads);
    later.warning_reads.extend(first.warning_reads);
    later.matched.extend(first.matched);
    Verdict { mutations: first.mutations, ..later }
}

struct Pipeline<'a> {
    engine: &'a Engine,
    run: &'a Run<'a>,
    verdict: &'a mut Verdict,
    mutated: Option<Mutated>,
    /// The current object as policies see it. The first that needs it makes it for all.
    with_defaults: OnceCell<Json>,
}

impl Pipeline<'_> {
    /// Runs one policy. Gives whether it ran cleanly and is in force, so that running it again makes sense.
    fn step(&mut self, policy: &Active, setting: Setting) -> bool {
        let (engine, input, log) = (self.engine, self.run.input, &self.run.log);
        let id = &engine.config.rules[policy.position].id;
        let (object, lacks_defaults) = match &self.mutated {
            Some(mutated) => (&mutated.object, mutated.lacks_defaults),
            None => (input.object(), false),
        };
        log.clear();
        let context = Context { as_created: &self.with_defaults, ..self.run.context(policy) };
        let mut found = Findings::default();
        let changed = policy.built.check.mutate(object, lacks_defaults, &context, &mut found);
        engine.note_match(policy, &found, self.verdict);
        self.verdict.unchecked.extend(found.unknown.map(|unknown| Unchecked { rule: id.clone(), unknown }));
        let is_clean = found.is_matched && found.drafts.is_empty() && found.unknown.is_none();
        if !found.drafts.is_empty() {
            let errors = located(object, found.drafts);
            engine.decide(policy, Setting { fix: false, ..setting }, errors, input, log, self.verdict);
        }
        let edits = changed.as_ref().map(|changed| edits_between(object.json(), changed.json())).unwrap_or_default();
        let Some(changed) = changed.filter(|_| !edits.is_empty()) else { return is_clean };

        let exception = engine.exception_reason(policy, input);
        let repair = Repair { description: described(&edits), edits };
        if exception.is_some() || setting.action != Action::Deny {
            let mut finding = Finding {
                action: setting.action,
                message: format!("The policy is not enforced here. It would have {}.", repair.description),
                remedy: format!("Make that change, or enforce the policy with `--set {id}=deny`."),
                repair: None,
                ..as_finding(id.clone(), repair)
            };
            point_at_original(&mut finding, object.json(), input.object().json());
            match exception {
                Some(reason) => self.verdict.excepted.push(Excepted { finding, reason }),
                None => self.verdict.findings.push(finding),
            }
            return false;
        }
        let lacks_defaults =
            input.request().is_some() && (lacks_defaults || repair.edits.iter().any(defaults::may_need_defaults));
        self.verdict.mutations.push(Mutation { policy: id.clone(), repair, is_written: setting.fix });
        (self.mutated, self.with_defaults) = (Some(Mutated { object: changed, lacks_defaults }), OnceCell::new());
        is_clean
    }
}

/// The paths alone, since a value may be a Secret's.
fn described(edits: &[Edit]) -> String {
    const MOST_LISTED: usize = 5;
    let describe = |edit: &Edit| match edit {
        Edit::Set(path, _) => format!("set `{path}`"),
        Edit::Append(path, _) => format!("added to `{path}`"),
        Edit::Remove(path) => format!("removed `{path}`"),
    };
    let mut parts: Vec<String> = edits.iter().take(MOST_LISTED).map(describe).collect();
    parts.dedup();
    parts.extend(
        (edits.len() > MOST_LISTED).then(|| format!("made {}", counted(edits.len() - MOST_LISTED, "more change"))),
    );
    parts.join(", ")
}

fn as_finding(policy: Text, repair: Repair) -> Finding {
    let path = repair.edits.first().map(Edit::path).cloned().unwrap_or_default();
    Finding { repair: Some(repair), is_mutation: true, ..Finding::new(policy, Action::Audit, path) }
}

/// Moves a finding on the mutated object to the object as it was written. A repair within something that a
/// mutation added has no place there.
fn point_at_original(finding: &mut Finding, mutated: &Json, original: &Json) {
    finding.path = path_in_original(&finding.path, mutated, original);
    let mut is_placed = true;
    for path in finding.repair.iter_mut().flat_map(|repair| &mut repair.edits).map(Edit::path_mut) {
        let moved: Path = path_in_original(path, mutated, original);
        is_placed &= moved.0.len() == path.0.len();
        *path = moved;
    }
    finding.repair.take_if(|_| !is_placed);
}

impl Input<'_> {
    /// Calls `judge` with the same input about another version of its object.
    pub(super) fn with_object<T>(&self, object: &Object, judge: impl FnOnce(&Input<'_>) -> T) -> T {
        let request;
        let subject = match self.subject {
            Subject::Request(Request { operation, old, user, subresource, envelope, .. }) => {
                let (object, old) = (object.share(), old.as_ref().map(Object::share));
                let (user, envelope) = (user.clone(), envelope.share());
                request =
                    Request { operation: *operation, object, old, user, subresource: subresource.clone(), envelope };
                Subject::Request(&request)
            }
            Subject::Stored(_) => Subject::Stored(object),
            Subject::Changed { old, .. } => Subject::Changed { old, new: object },
            Subject::Removed(_) => Subject::Removed(object),
            Subject::Dependent { changed, .. } => Subject::Dependent { object, changed },
        };
        judge(&Input { subject, ..*self })
    }
}

impl Verdict {
    /// Applies the chosen mutations to `document`, which is `judged` or the same object without its defaults.
    pub fn mutate(&self, judged: &Json, document: &mut Json, is_chosen: impl Fn(&Mutation) -> bool) -> Vec<PatchOp> {
        if !self.mutations.iter().any(&is_chosen) {
            return Vec::new();
        }
        let (mut before, mut result) = (judged.share(), document.share());
        for mutation in &self.mutations {
            let mut after = before.share();
            mutation.repair.edits.iter().for_each(|edit| _ = edit.apply(&mut after));
            if is_chosen(mutation) {
                result = carry_over(&before, &after, &result);
            }
            before = after;
        }
        edits_between(document, &result).iter().filter_map(|edit| edit.apply(document)).collect()
    }
}
