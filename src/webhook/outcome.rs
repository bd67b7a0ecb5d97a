//! How a verdict reads in kubectl, in the audit log and in plimsoll's own log.

use std::collections::{BTreeMap, BTreeSet};

use super::{Phase, is_probe};
use crate::config::Config;
use crate::engine::Verdict;
use crate::finding::{Action, Disposition, Excepted, Finding, Reason};
use crate::k8s::Request;
use crate::report::pod_security::{
    BrokenControls, HOW_TO_MEET_CONTROLS, NODE_AGENT_BY_EXCEPTION, NODE_AGENT_BY_LABEL, level_of,
};
use crate::wording::{is_plain, is_unprintable, listed, with_fix};

/// Past about 4096 characters in all, the API server cuts every warning to 256. Some room is left
/// for its own warnings and the other phase's.
const WARNING_BUDGET: usize = 3500;
const LONGEST_LINE: usize = 1200;
const MOST_LISTED: usize = 20;

pub struct Outcome<'a> {
    config: &'a Config,
    phase: Phase,
    request: &'a Request,
    verdict: &'a Verdict,
    /// The most severe first.
    dispositions: Vec<(Disposition, &'a Finding)>,
}

impl<'a> Outcome<'a> {
    pub fn of(config: &'a Config, phase: Phase, dry_run: bool, request: &'a Request, verdict: &'a Verdict) -> Self {
        let disposition = |finding: &Finding| match finding.action {
            // Without the dry run it would have been repaired, and never reached the validating phase.
            _ if dry_run && finding.repair.is_some() => Disposition::WouldRepair,
            _ if phase == Phase::Mutate && finding.repair.is_some() => Disposition::Repaired,
            Action::Deny if dry_run => Disposition::WouldDeny,
            Action::Deny => Disposition::Denied,
            Action::Warn => Disposition::Warned,
            Action::Audit | Action::Off => Disposition::Audited,
        };
        let mut dispositions: Vec<(Disposition, &Finding)> =
            verdict.findings.iter().map(|finding| (disposition(finding), finding)).collect();
        dispositions.sort_by_key(|(disposition, _)| *disposition as u8);
        Self { config, phase, request, verdict, dispositions }
    }

    /// What the record of decisions takes from this phase.
    pub fn recorded(&self) -> impl Iterator<Item = (Disposition, &'a Finding)> {
        self.dispositions.iter().copied().filter(|(disposition, _)| match disposition {
            Disposition::Audited => false,
            // A dry run leaves a repairable fault for the validating phase to find again.
            Disposition::WouldRepair => self.phase == Phase::Mutate,
            _ => true,
        })
    }

    fn with_disposition(&self, wanted: Disposition) -> impl Iterator<Item = &'a Finding> {
        self.dispositions.iter().filter(move |(disposition, _)| *disposition == wanted).map(|(_, finding)| *finding)
    }

    fn heading(&self, finding: &Finding) -> String {
        let object = self.request.object.reference();
        match finding.path.0.as_slice() {
            [] => format!("[{}] {object}", finding.rule),
            _ => format!("[{}] {object}, {}", finding.rule, finding.path),
        }
    }

    /// kubectl keeps the line breaks of a denial, but `kubectl get events` shows only its first line.
    pub fn denial(&self) -> Option<String> {
        let mut lines = Vec::new();
        let mut denied = self.with_disposition(Disposition::Denied);
        for finding in denied.by_ref().take(MOST_LISTED) {
            lines.push(one_line(&format!("{}: {}", self.heading(finding), finding.message)));
            if !finding.remedy.is_empty() {
                lines.push(format!("  Fix: {}", one_line(&finding.remedy)));
            }
            lines.extend(self.config.guidance(&finding.rule).parts().map(|(label, text)| format!("  {label}: {text}")));
        }
        match denied.count() {
            0 => {}
            more => lines.push(format!("{more} more; `plimsoll check` lists them all.")),
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The status reason of the first denial.
    pub fn reason(&self) -> Reason {
        self.with_disposition(Disposition::Denied).next().map_or(Reason::Forbidden, |finding| finding.reason)
    }

    fn sentence(&self, disposition: Disposition, finding: &Finding) -> String {
        if let Some(repair) = finding.repair.as_ref().filter(|_| is_routine(disposition, finding)) {
            return one_line(&format!("[{}] {}.", finding.rule, repair.description));
        }
        self.config.guidance(&finding.rule).appended_to(self.bare_sentence(disposition, finding))
    }

    /// Without the rule's note and link.
    fn bare_sentence(&self, disposition: Disposition, finding: &Finding) -> String {
        let repair = finding.repair.as_ref().map_or("", |repair| &repair.description);
        let (heading, Finding { message, remedy, .. }) = (self.heading(finding), finding);
        let in_full = with_fix(message, remedy);
        let user = &self.request.user.0;
        one_line(&match disposition {
            Disposition::WouldRepair if finding.is_mutation => {
                format!("{heading}: dry run, would have changed this request of {user}: {repair}.")
            }
            Disposition::Repaired => format!("{heading}: repaired: {repair}. Without that: {message}"),
            Disposition::WouldRepair => {
                format!("{heading}: dry run, would repair this request of {user}: {repair}. {message}")
            }
            Disposition::WouldDeny => format!("{heading}: dry run, would deny this request of {user}: {in_full}"),
            Disposition::Denied | Disposition::Warned | Disposition::Audited => format!("{heading}: {in_full}"),
        })
    }

    /// One warning for all the Pod Security findings that have this disposition.
    fn pod_security_warning(&self, disposition: Disposition, findings: &[&Finding]) -> String {
        let broken = BrokenControls::new(findings.iter().map(|finding| (finding.rule.as_str(), &finding.path)));
        let (prefix, node_agent) = match disposition {
            Disposition::WouldDeny => {
                (format!("dry run, would deny this request of {}: ", self.request.user.0), NODE_AGENT_BY_EXCEPTION)
            }
            _ => (String::new(), NODE_AGENT_BY_LABEL),
        };
        if let [only] = findings {
            let warning = format!("{} {node_agent}", self.bare_sentence(disposition, only));
            return self.config.guidance(&only.rule).appended_to(warning);
        }
        let (level, object) = (broken.level().name(), self.request.object.reference());
        let controls: Vec<String> =
            broken.controls().iter().map(|control| format!("[{}] {}", control.rule, control.fields())).collect();
        let opening = one_line(&format!("[{level}] {object}: {prefix}{}", broken.summary()));
        let guidance =
            distinct(findings.iter().map(|finding| self.config.guidance(&finding.rule).appended_to(String::new())));
        let (controls, guidance) = (one_line(&controls.join("; ")), one_line(&guidance.concat()));
        format!("{opening}: {controls}. Fix: {HOW_TO_MEET_CONTROLS} {node_agent}{guidance}")
    }

    /// Each warning, with the findings that it stands for.
    fn all_warnings(&self) -> impl Iterator<Item = (String, Vec<&'a Finding>)> {
        let shown = [Disposition::WouldDeny, Disposition::Repaired, Disposition::WouldRepair, Disposition::Warned];
        shown.into_iter().flat_map(move |disposition| {
            let is_summed_up = matches!(disposition, Disposition::WouldDeny | Disposition::Warned);
            let (pod_security, others): (Vec<&Finding>, Vec<&Finding>) = self
                .with_disposition(disposition)
                .filter(|finding| !is_routine(disposition, finding))
                .partition(|finding| is_summed_up && level_of(&finding.rule).is_some());
            let summary = (!pod_security.is_empty())
                .then(|| (self.pod_security_warning(disposition, &pod_security), pod_security));
            others.into_iter().map(move |finding| (self.sentence(disposition, finding), vec![finding])).chain(summary)
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        let (mut warnings, mut size) = (Vec::new(), 0);
        let mut all = self.all_warnings();
        while let Some((warning, mut findings)) = all.next() {
            size += warning.chars().count();
            if size <= WARNING_BUDGET {
                warnings.push(warning);
                continue;
            }
            findings.extend(all.by_ref().flat_map(|(_, findings)| findings));
            let rules = listed(distinct(findings.iter().map(|finding| finding.rule.as_str())));
            warnings.push(one_line(&format!("{} more, of {rules}; `plimsoll check` lists them all.", findings.len())));
        }
        warnings
    }

    pub fn audit_annotations(&self) -> BTreeMap<String, String> {
        let mut annotations = BTreeMap::new();
        for disposition in Disposition::ALL.into_iter().filter(|_| !self.dispositions.is_empty()) {
            let lines: Vec<String> = self
                .with_disposition(disposition)
                .take(MOST_LISTED)
                .map(|finding| self.sentence(disposition, finding))
                .collect();
            annotations.insert(disposition.name(), lines.join("\n"));
        }
        if !self.verdict.excepted.is_empty() {
            annotations.insert("excepted", self.excepted());
        }
        if !self.verdict.unchecked.is_empty() {
            annotations.insert("unchecked", self.unchecked());
        }
        annotations.retain(|_, value| !value.is_empty());
        let custom =
            self.verdict.annotations.iter().map(|(policy, key, value)| (annotation_key(policy, key), value.clone()));
        annotations.into_iter().map(|(key, value)| (key.to_owned(), value)).chain(custom).collect()
    }

    fn excepted(&self) -> String {
        let excepted =
            self.verdict.excepted.iter().map(|Excepted { finding, reason }| format!("{} ({reason})", finding.rule));
        one_line(&distinct(excepted).join(", "))
    }

    fn unchecked(&self) -> String {
        distinct(self.verdict.unchecked.iter().map(|unchecked| unchecked.rule.as_str())).join(",")
    }

    /// One line for each decision that has findings.
    pub fn log(&self) {
        let is_all_routine = self.dispositions.iter().all(|(disposition, finding)| is_routine(*disposition, finding));
        if (is_all_routine && self.verdict.excepted.is_empty()) || is_probe(self.request) {
            return;
        }
        let (request, object) = (self.request, &self.request.object);
        let findings: Vec<String> = self
            .dispositions
            .iter()
            .take(MOST_LISTED)
            .map(|(disposition, finding)| self.sentence(*disposition, finding))
            .collect();
        let some = |text: String| (!text.is_empty()).then_some(text);
        tracing::info!(
            outcome = self.dispositions.first().map_or("excepted", |(disposition, _)| disposition.name()),
            phase = self.phase.name(),
            operation = request.operation.name(),
            kind = one_line(object.kind_name()),
            namespace = one_line(object.namespace()),
            name = one_line(object.name()),
            user = one_line(&request.user.0),
            uid = one_line(request.field("uid").text()),
            dry_run_request = request.is_dry_run().then_some(true),
            rules = distinct(self.dispositions.iter().map(|(_, finding)| finding.rule.as_str())).join(","),
            excepted = some(self.excepted()),
            unchecked = some(self.unchecked()),
            findings = some(findings.join(" | ")),
            "decision"
        );
    }
}

/// A mutation that was applied is no fault, so it is neither a warning nor a line of the log.
fn is_routine(disposition: Disposition, finding: &Finding) -> bool {
    disposition == Disposition::Repaired && finding.is_mutation
}

/// The API server puts the webhook's name and a slash before a key, and drops one of more than 63 bytes.
fn annotation_key(policy: &str, key: &str) -> String {
    match policy.get(..62_usize.saturating_sub(key.len())).unwrap_or(policy) {
        "" => key.to_owned(),
        policy => format!("{policy}.{key}"),
    }
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.collect::<BTreeSet<T>>().into_iter().collect()
}

/// Messages quote users' text. The API server drops a warning that holds a control character,
/// and a terminal would act on one.
fn one_line(text: &str) -> String {
    if text.len() <= LONGEST_LINE && is_plain(text) {
        return text.into();
    }
    let mut characters = text.chars().map(|c| if is_unprintable(c) { ' ' } else { c });
    let mut line: String = characters.by_ref().take(LONGEST_LINE).collect();
    if characters.next().is_some() {
        line.push_str("...");
    }
    line
}
