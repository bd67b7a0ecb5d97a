//! Answers AdmissionReviews: the same way for `serve` and for `review`.

mod confirmation;
mod outcome;
mod reply;
mod review;

use std::sync::Arc;

use arc_swap::ArcSwap;
use jiff::Timestamp;
use tokio::time::Instant;

pub use review::{PROBE_ANNOTATION, Review, is_probe};

use self::confirmation::Confirmation;
use crate::cluster::{Confirmed, Snapshot};
use crate::config::Config;
use crate::decisions::Recorder;
use crate::engine::{Engine, Input, Mutations, Subject, UnconfirmedDenial, Verdict};
use crate::finding::{Action, Finding};
use crate::json::PatchOp;
use crate::k8s::Request;
use crate::live::ClusterView;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    Validate,
    Mutate,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Validate => "validate",
            Self::Mutate => "mutate",
        }
    }
}

pub struct Reviewer {
    engine: ArcSwap<Engine>,
    view: ClusterView,
    /// Deny nothing and change nothing, but say what would have been done.
    dry_run: bool,
    recorder: Option<Recorder>,
}

pub struct Answer {
    /// The AdmissionReview to send back.
    pub body: Vec<u8>,
    pub allowed: bool,
    pub patched: bool,
    /// In the mutating phase, only the findings that are repaired, and those of mutating policies.
    pub verdict: Verdict,
}

impl Reviewer {
    pub fn new(engine: Engine, view: ClusterView, dry_run: bool) -> Self {
        Self { engine: ArcSwap::from_pointee(engine), view, dry_run, recorder: None }
    }

    pub fn recording_to(self, recorder: Recorder) -> Self {
        Self { recorder: Some(recorder), ..self }
    }

    pub fn recorder(&self) -> Option<&Recorder> {
        self.recorder.as_ref()
    }

    pub fn view(&self) -> &ClusterView {
        &self.view
    }

    pub fn replace_engine(&self, engine: Engine) {
        self.engine.store(Arc::new(engine));
    }

    /// Live reads are given up at `deadline`.
    pub async fn answer(&self, phase: Phase, Review { request }: Review, deadline: Instant) -> Answer {
        let engine = self.engine.load_full();
        let judge = |confirmed: Option<&Confirmed>| {
            let recent = self.view.recent();
            let index = self.view.index();
            let cluster = Snapshot { recent: &recent, confirmed, ..Snapshot::of(&index) };
            let (subject, repairs_only) = (Subject::Request(&request), phase == Phase::Mutate);
            let mutations = match phase {
                Phase::Mutate => Mutations::Pending,
                Phase::Validate if self.dry_run => Mutations::Withheld,
                Phase::Validate => Mutations::Applied,
            };
            engine.judge(&Input { subject, cluster, written: None, repairs_only, mutations, now: Timestamp::now() })
        };
        let mut verdict = judge(None);
        if let Some(confirmer) = self.view.confirmer().filter(|_| verdict.rests_on_cache()) {
            let confirmation = Confirmation::new(&self.view, confirmer, deadline);
            verdict = Box::pin(confirmation.settle(verdict, |confirmed| judge(Some(confirmed)))).await;
        }
        let answer = self.conclude(engine.config(), phase, &request, verdict);
        if phase == Phase::Validate && answer.allowed {
            self.view.admitted(&request);
        }
        answer
    }

    fn conclude(&self, config: &Config, phase: Phase, request: &Request, mut verdict: Verdict) -> Answer {
        let mut patch: Vec<PatchOp> = Vec::new();
        for UnconfirmedDenial { rule, cause } in verdict.unconfirmed_denials.iter().filter(|_| phase == Phase::Validate)
        {
            let object = request.object.reference().to_string();
            tracing::warn!(rule = rule.as_str(), object, cause, "denial not confirmed; it is only a warning");
        }
        if phase == Phase::Mutate {
            // The rest is for the validating phase, which sees the final object.
            verdict.findings.retain(|finding| finding.repair.is_some() || finding.is_mutation);
            verdict.unconfirmed_denials.clear();
            let is_denial = |finding: &Finding| finding.repair.is_none() && finding.action == Action::Deny;
            if !self.dry_run && verdict.findings.iter().any(is_denial) {
                verdict.findings.retain(|finding| finding.repair.is_none());
            } else if !self.dry_run && !verdict.findings.is_empty() {
                patch = verdict.repair(&mut request.object.json().share());
            }
        }
        let outcome = outcome::Outcome::of(config, phase, self.dry_run, request, &verdict);
        outcome.log();
        if let Some(recorder) = self.recorder.as_ref().filter(|_| !is_probe(request)) {
            recorder.record(request, outcome.recorded());
        }
        let body = reply::encode(request, &outcome, &patch);
        Answer { body, allowed: outcome.denial().is_none(), patched: !patch.is_empty(), verdict }
    }
}
