//! Which rules see an object, and running them.

use std::cell::{LazyCell, OnceCell, RefCell};

use foldhash::HashSet;

use super::decide::NamespaceMatches;
use super::identity::identity;
use super::{Active, Engine, Input, Subject, Unchecked, Verdict};
use crate::cluster::{ReadLog, Snapshot, View};
use crate::config::Mode;
use crate::finding::{Action, Identity};
use crate::framework::{Context, Draft, Findings, ForgivesOldFaults, JudgesControllers, JudgesTerminating, When};
use crate::json::{At, Json, KeyFilter, Path, Text, locate_all};
use crate::k8s::{Kind, Object, Operation, kind};
use crate::rules::fields::merge_overlaps;

/// Who wrote the object, or that it is being deleted. Most rules judge only what people write.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Provenance {
    Person,
    /// The controller of a custom workload wrote it, and that workload's template is judged too.
    CustomController,
    /// One of Kubernetes' controllers made it from a template, which is judged instead.
    Controller,
    /// It is being deleted, and nothing may hold that up.
    Terminating,
}

/// Which rules judge an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selection {
    All,
    /// The object is a Pod that a workload would make, and only custom policies judge it.
    PoliciesForWorkload,
}

/// What the rules that judge one object share.
pub(super) struct Run<'a> {
    pub engine: &'a Engine,
    pub input: &'a Input<'a>,
    /// The cluster without the writes that may yet be refused.
    pub stored_only: Snapshot<'a>,
    pub log: ReadLog,
    /// The rules that have warned or denied so far.
    pub reported: RefCell<Vec<Text>>,
    as_created: OnceCell<Json>,
    /// As `Verdict::matched`, for the Pods that the object would make.
    pub matched_by_pods: RefCell<Vec<(usize, bool)>>,
}

impl<'a> Run<'a> {
    pub fn new(engine: &'a Engine, input: &'a Input<'a>) -> Self {
        let stored_only = Snapshot { recent: &[], ..input.cluster };
        let (log, reported, as_created, matched_by_pods) = Default::default();
        Self { engine, input, stored_only, log, reported, as_created, matched_by_pods }
    }

    pub fn context(&'a self, rule: &'a Active) -> Context<'a> {
        let snapshot = if rule.behaviour.resists_evasion { &self.stored_only } else { &self.input.cluster };
        let old = match self.input.subject {
            Subject::Request(request) => request.old.as_ref(),
            Subject::Changed { old, .. } => {
                matches!(rule.built.scope.when, When::Updated | When::Changed).then_some(old)
            }
            Subject::Stored(_) | Subject::Removed(_) | Subject::Dependent { .. } => None,
        };
        Context {
            cluster: View::new(snapshot, &rule.built.scope.access, &self.log),
            request: self.input.request(),
            audience: self.input.audience(),
            what_if: self,
            old,
            written: self.input.written,
            release: self.engine.config.release.or(snapshot.index.release),
            as_created: &self.as_created,
            policies: self,
        }
    }

    fn check(&'a self, rule: &'a Active, object: &'a Object, selection: Selection) -> Findings<'a> {
        let mut found = Findings { wants_fields: selection == Selection::PoliciesForWorkload, ..Findings::default() };
        let checked = rule.built.check.check(object, &self.context(rule), &mut found);
        found.note(checked);
        found
    }
}

impl Engine {
    pub fn judge(&self, input: &Input<'_>) -> Verdict {
        let mut verdict = self.judge_with_mutations(input, Selection::All);
        if self.has_policies_on_pods {
            self.drop_what_mutations_mend(input, &mut verdict);
            self.deny_borrowed_exceptions(input, &mut verdict);
        }
        verdict
    }

    /// Whether it is a request in a namespace that the webhook leaves alone.
    pub(super) fn is_excluded(&self, input: &Input<'_>) -> bool {
        input.request().is_some()
            && self.config.webhook.excluded_namespaces().any(|name| name == settings_namespace_of(input.object()))
    }

    pub(super) fn note_match(&self, rule: &Active, found: &Findings<'_>, verdict: &mut Verdict) {
        if self.mode != Mode::Admission && !rule.behaviour.is_built_in {
            let is_matched = found.is_matched || !found.drafts.is_empty() || found.unknown.is_some();
            verdict.matched.push((rule.position, is_matched));
        }
    }

    /// Runs the rules and validating policies on the object as it is given.
    pub(super) fn run_rules(&self, input: &Input<'_>, selection: Selection) -> Verdict {
        let object = input.object();
        let mut verdict = Verdict::default();
        let rules = self.rules_for(object);
        if rules.is_empty() || self.is_excluded(input) {
            return verdict;
        }
        let run = Run::new(self, input);
        let engine_view = View::new(&run.stored_only, &self.access, &run.log);
        let provenance = match provenance_of(input.subject, engine_view.cached()) {
            Provenance::Person if self.is_from_custom_controller(input) => Provenance::CustomController,
            provenance => provenance,
        };
        let matches = NamespaceMatches::of(&self.config, object, engine_view);
        let namespace_reads = run.log.take_reads();
        let keys = LazyCell::new(|| keys_of_workload(object));

        for &index in rules {
            let is_ruled_out = self.only_with[index]
                .as_ref()
                .is_some_and(|wanted| keys.as_ref().is_some_and(|keys| !keys.may_hold_any(wanted)));
            if is_ruled_out && !cfg!(debug_assertions) {
                continue;
            }
            let rule = &self.active[index];
            let mut setting = matches.setting(&self.config, rule);
            if setting.action == Action::Off
                || rule.built.scope.mutates.is_some()
                || selection == Selection::PoliciesForWorkload && rule.behaviour.is_built_in
                || input.repairs_only && !setting.fix
                || !input.subject.is_covered_by(&rule.built.scope)
                || !self.judges(rule, setting.action, provenance, input)
            {
                continue;
            }
            run.log.clear();
            let mut found = run.check(rule, object, selection);
            self.note_match(rule, &found, &mut verdict);
            let id = &self.config.rules[rule.position].id;
            if found.drafts.is_empty() && found.unknown.is_none() && found.annotations.is_empty() {
                continue;
            }
            debug_assert!(!is_ruled_out, "`only_with` of {id} lacks a key");
            verdict.annotations.extend(found.annotations.drain(..).map(|(key, value)| (id.clone(), key, value)));
            found.drafts.retain(|draft| !draft.may_come_later || input.request().is_none());
            if setting.action == Action::Warn {
                found.drafts.retain(|draft| !draft.is_silent_at_warn || setting.fix && draft.repair.is_some());
            }
            // What would have excused the finding may be among the objects that could not be seen.
            if let Some(outage) =
                run.log.outage.get().filter(|_| !found.drafts.is_empty() && !rule.behaviour.resists_evasion)
            {
                found.note(Err(outage));
                (setting.action, setting.fix) = (setting.action.min(Action::Warn), false);
            }
            verdict.unchecked.extend(found.unknown.map(|unknown| Unchecked { rule: id.clone(), unknown }));
            if !found.drafts.is_empty() {
                let drafts = self.new_faults(rule, located(object, found.drafts), input);
                self.decide(rule, setting, drafts, input, &run.log, &mut verdict);
                if verdict.findings.last().is_some_and(|last| last.rule == *id && last.action >= Action::Warn) {
                    run.reported.borrow_mut().push(id.clone());
                }
            }
        }
        if input.written.is_some() {
            merge_overlaps(&mut verdict.findings);
        }
        // The same `kubectl apply` may just have relabelled the namespace. If this read fails, the cached labels hold.
        if verdict.is_denied() {
            verdict.denial_reads.extend(namespace_reads);
        }
        verdict.denial_reads.append(&mut run.log.urgent.borrow_mut());
        verdict.matched.append(&mut run.matched_by_pods.borrow_mut());
        verdict
    }

    /// Whether the rule judges an object of this provenance.
    fn judges(&self, rule: &Active, action: Action, provenance: Provenance, input: &Input<'_>) -> bool {
        let object = input.object();
        let is_guarded_pod = || {
            let is_created = input.request().is_none_or(|request| request.operation == Operation::Create);
            self.config.webhook.judge_controller_pods && object.is(&kind::POD) && is_created
        };
        match provenance {
            Provenance::Person => true,
            // Such a controller can add anything to a template, and its user name is not reserved, so security rules
            // and policies still judge it.
            Provenance::CustomController => rule.behaviour.resists_evasion,
            // A file can claim any owner, uid or deletion.
            _ if self.mode == Mode::Files && rule.behaviour.resists_evasion && action == Action::Deny => true,
            Provenance::Controller => match rule.behaviour.judges_controllers {
                JudgesControllers::Always => true,
                JudgesControllers::PodsIfConfigured if is_guarded_pod() => true,
                _ => rule.built.scope.judges_managed && input.request().is_none(),
            },
            Provenance::Terminating => match rule.behaviour.judges_terminating {
                JudgesTerminating::Never => false,
                JudgesTerminating::ExceptWorkloads => object.pod().is_none(),
                JudgesTerminating::Always => true,
            },
        }
    }

    /// Leaves out what the object had before this update.
    fn new_faults<'a>(
        &self,
        rule: &Active,
        mut drafts: Vec<(Path, Draft<'a>)>,
        input: &Input<'_>,
    ) -> Vec<(Path, Draft<'a>)> {
        let object = input.object();
        let Some(old) = input.request().and_then(|request| request.old.as_ref()) else { return drafts };
        let forgives = match rule.behaviour.forgives_old_faults {
            ForgivesOldFaults::Always => true,
            ForgivesOldFaults::WhilePodSpecIsUnchanged => {
                object.pod().map(|pod| pod.spec.value()) == old.pod().map(|pod| pod.spec.value())
            }
            ForgivesOldFaults::Never => false,
        };
        if forgives {
            let run = Run::new(self, input);
            let before = located(old, run.check(rule, old, Selection::All).drafts);
            let before: HashSet<Identity> =
                before.iter().map(|(path, draft)| identity(draft, path, old.json())).collect();
            drafts.retain(|(path, draft)| !before.contains(&identity(draft, path, object.json())));
        }
        drafts
    }
}

/// `None` unless it is a workload. See `Meta::only_with`.
fn keys_of_workload(object: &Object) -> Option<KeyFilter> {
    let body = object.root().members().filter(|(key, _)| *key != "metadata").filter_map(|(_, at)| at.value());
    object.kind().pod_template.map(|_| KeyFilter::of(body))
}

/// The namespace whose settings hold for the object. For a Namespace, that is itself.
pub(super) fn settings_namespace_of(object: &Object) -> &str {
    if object.is(&kind::NAMESPACE) { object.name() } else { object.namespace() }
}

pub(super) fn located<'a>(object: &Object, drafts: Vec<Draft<'a>>) -> Vec<(Path, Draft<'a>)> {
    let places: Vec<At<'a>> = drafts.iter().map(|draft| draft.at).collect();
    locate_all(object.json(), &places).into_iter().zip(drafts).collect()
}

fn provenance_of(subject: Subject<'_>, cluster: View<'_>) -> Provenance {
    match subject {
        Subject::Request(request) if request.user.is_controller() => Provenance::Controller,
        // A terminating Pod may still be running, so a new container in it is judged.
        Subject::Request(request)
            if request.is_for_terminating_object() && request.subresource() != "ephemeralcontainers" =>
        {
            Provenance::Terminating
        }
        Subject::Request(_) => Provenance::Person,
        _ if subject.object().is_being_deleted() => Provenance::Terminating,
        _ if has_known_maker(subject.object(), cluster) => Provenance::Controller,
        _ => Provenance::Person,
    }
}

/// An owner reference alone proves nothing, since anyone can write one: the owner must be there.
fn has_known_maker(object: &Object, cluster: View<'_>) -> bool {
    let Some(owner) = object.controller() else { return false };
    // Only workloads and claims are made from templates. A Pod makes the claims of its ephemeral volumes.
    let is_made = kind::CLAIM_HOLDERS.contains(&object.kind());
    let known = || Kind::known(&owner.group, &owner.kind).filter(|maker| *maker == &kind::POD);
    let maker = owner.workload_kind().or_else(known).filter(|_| is_made);
    let stored = maker.and_then(|maker| cluster.named(maker).get(object.namespace(), &owner.name).ok().flatten());
    // An object without a uid was never stored, so no controller made it. Nor can an object be its own maker.
    stored.is_some_and(|stored| !object.uid().is_empty() && !stored.meta.is(object))
}
