//! The one engine behind `serve`, `check` and `audit`: an immutable value, compiled from a
//! configuration, that turns an object and what is known of the cluster into a verdict.

mod by_namespace;
mod change;
mod custom_kinds;
mod decide;
mod evaluate;
mod exceptions;
mod identity;
mod impact;
mod input;
mod lineage;
mod mutation;
mod plan;
mod pods;
mod verdict;

use std::sync::Arc;

use foldhash::HashMap;

pub use input::{Input, Mutations, Subject};
pub use mutation::Mutation;
pub use plan::{Plan, WebhookEntry};
pub use verdict::{Unchecked, UnconfirmedDenial, Verdict};

use crate::cluster::Access;
use crate::config::{Config, Mode, NamespaceMatcher, Origin, Setting};
use crate::finding::Action;
use crate::framework::{Behaviour, Built, When};
use crate::json::HashedKeys;
use crate::k8s::{Kind, Object, kind};

pub struct Engine {
    config: Arc<Config>,
    mode: Mode,
    /// The rules that are on anywhere.
    active: Vec<Active>,
    /// For each of `active`, its `Meta::only_with`. Kept apart, so that skipping a rule touches little memory.
    only_with: Vec<Option<HashedKeys>>,
    /// By a kind's name: its group, and the positions in `active` of the rules that judge it.
    by_kind: HashMap<&'static str, Vec<(&'static str, Vec<usize>)>>,
    /// The rules for a kind that none lists.
    for_other_kinds: Vec<usize>,
    /// What the engine itself reads: namespaces' labels, and owners.
    access: Access,
    /// Judges the objects that a change could break, if a rule asks about those.
    dependents: Option<Box<Engine>>,
    has_mutations: bool,
    has_policies_on_pods: bool,
}

struct Active {
    /// In `Config::rules`.
    position: usize,
    built: Built,
    behaviour: Behaviour,
    /// The setting in namespaces that no entry of the configuration's `namespaces` matches.
    setting: Setting,
    repairs_anywhere: bool,
}

impl Active {
    fn is_policy_on_pods(&self) -> bool {
        !self.behaviour.is_built_in && self.built.scope.kinds.contains(&&kind::POD)
    }
}

impl Engine {
    pub fn compile(config: Config, mode: Mode) -> Self {
        let active: Vec<Active> =
            (0..config.rules.len()).filter_map(|position| activate(&config, position, mode)).collect();
        let config = Arc::new(config);
        let guards_changes = active.iter().any(|rule| rule.built.scope.when == When::UpdatedOrDeleted);
        let dependents = guards_changes.then(|| Box::new(Self::for_dependents(&config)));
        Self { dependents, ..Self::of(config, mode, active) }
    }

    fn of(config: Arc<Config>, mode: Mode, active: Vec<Active>) -> Self {
        let judges_all = |rule: &Active| {
            let scope = &rule.built.scope;
            scope.any_kind && (mode != Mode::Admission || scope.when == When::Always)
        };
        let mut of_kind: HashMap<&'static Kind, Vec<usize>> = HashMap::default();
        for (index, rule) in active.iter().enumerate() {
            rule.built.scope.kinds.iter().for_each(|kind| of_kind.entry(kind).or_default().push(index));
        }
        let for_other_kinds: Vec<usize> = (0..active.len()).filter(|&index| judges_all(&active[index])).collect();
        let mut by_kind: HashMap<&'static str, Vec<(&'static str, Vec<usize>)>> = HashMap::default();
        for (kind, mut rules) in of_kind {
            rules.extend(for_other_kinds.iter().filter(|_| kind.is_served() || kind == &kind::SCALE));
            rules.sort_unstable();
            rules.dedup();
            by_kind.entry(kind.name).or_default().push((kind.group, rules));
        }
        let by_labels = config.namespaces.iter().any(|choices| matches!(choices.matcher, NamespaceMatcher::Labels(_)));
        let access =
            Access { needs: by_labels.then_some(&kind::NAMESPACE).into_iter().collect(), reads_other_kinds: true };
        let has_mutations = active.iter().any(|rule| rule.built.scope.mutates.is_some());
        let has_policies_on_pods = active.iter().any(Active::is_policy_on_pods);
        let only_with = active.iter().map(|rule| rule.built.scope.only_with);
        let only_with = only_with.map(|keys| (!keys.is_empty()).then(|| HashedKeys::of(keys))).collect();
        Self {
            config,
            mode,
            active,
            only_with,
            by_kind,
            for_other_kinds,
            access,
            dependents: None,
            has_mutations,
            has_policies_on_pods,
        }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// A rule's action and repair outside the namespaces that have choices of their own.
    /// `position` is its place in `Config::rules`.
    pub fn setting(&self, position: usize) -> Setting {
        base_setting(&self.config, position, self.mode)
    }

    /// Whether the controller of a custom workload sent this, on that workload's behalf.
    fn is_from_custom_controller(&self, input: &Input<'_>) -> bool {
        input.request().is_some_and(|request| self.config.workloads.iter().any(|workload| workload.has_sent(request)))
    }

    fn rules_for(&self, object: &Object) -> &[usize] {
        let groups = self.by_kind.get(object.kind_name()).map_or(&[][..], Vec::as_slice);
        groups.iter().find(|(group, _)| *group == object.group()).map_or(&self.for_other_kinds, |(_, rules)| rules)
    }
}

fn base_setting(config: &Config, position: usize, mode: Mode) -> Setting {
    let rule = &config.rules[position];
    Setting::default_of(rule, mode).after(&config.choices, position, rule)
}

fn activate(config: &Config, position: usize, mode: Mode) -> Option<Active> {
    let rule = &config.rules[position];
    let setting = base_setting(config, position, mode);
    let local = config.namespaces.iter().map(|namespace| setting.after(&namespace.choices, position, rule));
    let mut anywhere = local.chain([setting]);
    if anywhere.clone().all(|setting| setting.action == Action::Off) {
        return None;
    }
    let built = match &rule.origin {
        Origin::BuiltIn(definition, parameters) => by_namespace::build(config, position, definition, parameters, mode)?,
        Origin::Policy(built) => built.clone(),
    };
    let can_apply = match built.scope.when {
        When::Changed => mode == Mode::Files,
        When::Stored => mode != Mode::Admission,
        When::Updated | When::Deleted => mode != Mode::Audit,
        When::UpdatedOrDeleted => mode == Mode::Admission,
        When::Written | When::Created | When::Always => true,
    };
    let repairs_anywhere = built.scope.mutates.is_none() && anywhere.any(|setting| setting.fix);
    can_apply.then(|| Active { position, built, behaviour: rule.group.behaviour(), setting, repairs_anywhere })
}
