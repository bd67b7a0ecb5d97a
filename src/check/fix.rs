//! `check --fix` and `--diff`. Files are repaired in memory until nothing is left to repair, and only then written.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use similar::{DiffOp, TextDiff};

use super::batch::{Batch, File};
use super::source_fixes::{self, SourceFix};
use crate::engine::Mutation;
use crate::finding::Finding;
use crate::framework::Fix;
use crate::k8s::kind;
use crate::report::Report;
use crate::source::{Input, SourceError, rewrite, save};
use crate::wording::{counted, is_unprintable, listed};

/// A repair can cause a finding that has its own repair, so files are judged again, at most this often.
const MAX_ROUNDS: usize = 8;

/// The files that were changed, by their positions in the batch.
type Repaired = BTreeMap<usize, Progress>;

struct Progress {
    original: Input,
    /// What was done, and to which object.
    done: Vec<String>,
}

/// Repairs the patches and bases of what is rendered. Says whether any file changed, so that all must be rendered again.
pub fn apply_to_sources(batch: &Batch<'_>, report: &mut Report) -> bool {
    let fixed_before = report.fixed;
    for SourceFix { original, repaired, done, .. } in source_fixes::plan(batch) {
        save_and_report(&original, &repaired, &Vec::from_iter(done), report);
    }
    report.fixed > fixed_before
}

/// Says whether it was saved.
fn save_and_report(original: &Input, repaired: &Input, done: &[String], report: &mut Report) -> bool {
    let (name, Some(path)) = (&original.file.name, original.provenance.path()) else { return true };
    let saved = save(path, &original.file, &repaired.file);
    match &saved {
        Ok(()) => {
            report.fixed += done.len();
            report.notes.extend(done.iter().map(|done| format!("Fixed {name}: {done}.")));
        }
        Err(error) => report
            .errors
            .push(SourceError::in_file(name, format!("is left as it was, since it cannot be saved: {error}"))),
    }
    saved.is_ok()
}

pub fn apply(batch: &mut Batch<'_>, report: &mut Report) {
    let mut unsaved = Vec::new();
    for (position, Progress { original, done }) in repair(batch, false, &[], report) {
        if !save_and_report(&original, &batch.files[position].input, &done, report) {
            unsaved.push((position, original));
        }
    }
    batch.replace(unsaved);
}

/// A unified diff. The batch is left as it was.
pub fn preview(batch: &mut Batch<'_>, report: &mut Report) -> String {
    let in_sources = source_fixes::plan(batch);
    let mended: Vec<usize> = in_sources.iter().flat_map(|fix| fix.mended.clone()).collect();
    let repaired = repair(batch, true, &mended, report);
    let texts: Vec<_> = repaired.keys().map(|position| (*position, batch.files[*position].input.clone())).collect();
    batch.replace(repaired.into_iter().map(|(position, progress)| (position, progress.original)).collect());
    let mut diffs = String::new();
    let sources: Vec<File> = in_sources.iter().map(|fix| batch.read_file(fix.original.clone())).collect();
    let in_sources = sources.iter().zip(in_sources.into_iter().map(|fix| fix.repaired));
    for (old, new) in in_sources.chain(texts.into_iter().map(|(position, new)| (&batch.files[position], new))) {
        match diff(old, &new.file.text) {
            Some(diff) => diffs += &diff,
            None => report.notes.push(format!("No diff for {}, because it would show a Secret.", new.file.name)),
        }
    }
    diffs
}

/// With up to three lines of context, and fewer where those would show a Secret. `None` if even the change would.
fn diff(old: &File, new: &str) -> Option<String> {
    let secrets = old.items.iter().filter(|item| item.object.outline().is(&kind::SECRET));
    let secret_lines: BTreeSet<usize> = secrets.flat_map(|item| item.origin.lines()).collect();
    let (name, diff) = (&old.input.file.name, TextDiff::from_lines(old.input.file.text.as_str(), new));
    let hides_secrets = |radius: &usize| {
        let shown = diff.grouped_ops(*radius).concat();
        !shown.iter().flat_map(DiffOp::old_range).any(|line| secret_lines.contains(&line))
    };
    let radius = (0..=3).rev().find(hides_secrets)?;
    let name = quoted_for_patch(name);
    Some(diff.unified_diff().context_radius(radius).header(&name, &name).to_string())
}

/// A file name with control characters goes in quotes with octal escapes, which `patch` and `git apply` both read.
fn quoted_for_patch(name: &str) -> String {
    let needs_escape = |character: char| is_unprintable(character) || matches!(character, '"' | '\\');
    if !name.contains(is_unprintable) {
        return name.to_owned();
    }
    let escaped = name.chars().map(|character| match character.to_string() {
        text if needs_escape(character) => text.bytes().map(|byte| format!("\\{byte:03o}")).collect(),
        text => text,
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The files at the positions `mended` are repaired in their sources.
fn repair(batch: &mut Batch<'_>, is_preview: bool, mended: &[usize], report: &mut Report) -> Repaired {
    let mut repaired = Repaired::new();
    let mut refused = BTreeMap::new();
    for round in 0..MAX_ROUNDS {
        // A mutation runs once, as at admission: a second run might add its sidecar again.
        let is_chosen = |mutation: &Mutation| round == 0 && (is_preview || mutation.is_written);
        let open = batch
            .files
            .par_iter()
            .enumerate()
            .filter(|(position, _)| !refused.contains_key(position) && !mended.contains(position));
        let attempts: Vec<_> =
            open.filter_map(|(position, file)| Some((position, attempt(file, is_preview, is_chosen)?))).collect();
        let mut replacements = Vec::new();
        for (position, result) in attempts {
            let file = &batch.files[position];
            match result {
                Ok(input) => {
                    let start = || Progress { original: file.input.clone(), done: Vec::new() };
                    repaired.entry(position).or_insert_with(start).done.extend(descriptions(file, is_chosen));
                    replacements.push((position, input));
                }
                Err(why) => {
                    refused.insert(position, format!("Not fixed: {}, because {why}.", file.input.file.name));
                    replacements.extend(repaired.remove(&position).map(|progress| (position, progress.original)));
                }
            }
        }
        if replacements.is_empty() {
            break;
        }
        batch.replace(replacements);
    }
    report.notes.extend(refused.into_values());
    repaired
}

/// `None` if the file needs no repair.
fn attempt(file: &File, is_preview: bool, is_chosen: impl Fn(&Mutation) -> bool) -> Option<Result<Input, String>> {
    let repairable = file.items.iter().filter(|item| {
        item.verdict.findings.iter().any(|finding| finding.repair.is_some())
            || item.verdict.mutations.iter().any(&is_chosen)
    });
    let repairs = repairable.map(|item| {
        let object = item.object.whole();
        let mut document = object.json().clone();
        let mut operations = item.verdict.repair(&mut document);
        operations.extend(item.verdict.mutate(object.json(), &mut document, &is_chosen));
        (item.origin.place.clone(), operations)
    });
    let repairs: Vec<_> = repairs.filter(|(_, operations)| !operations.is_empty()).collect();
    if repairs.is_empty() {
        return None;
    }
    if !is_preview && file.input.provenance.path().is_none() {
        return Some(Err(
            "it is piped or rendered, and no one place in a file is sure to be right; --diff shows the change".into(),
        ));
    }
    if !is_preview && file.is_repeated {
        return Some(Err("several roots apply it; --diff shows the change for each".into()));
    }
    let text = rewrite(&file.input.file, &repairs).map_err(|refusal| refusal.to_string());
    Some(text.map(|text| file.input.with_text(text)))
}

fn descriptions(file: &File, is_chosen: impl Fn(&Mutation) -> bool + Copy) -> impl Iterator<Item = String> {
    file.items.iter().flat_map(move |item| {
        let repairs =
            item.verdict.findings.iter().filter_map(|finding| Some((&finding.rule, finding.repair.as_ref()?)));
        let mutations = item.verdict.mutations.iter().filter(move |mutation| is_chosen(mutation));
        let done = repairs.chain(mutations.map(|mutation| (&mutation.policy, &mutation.repair)));
        done.map(|(rule, repair)| format!("{}: {} ({rule})", item.object.outline().reference(), repair.description))
    })
}

/// Says what `--fix` could do, or after it what more it could do.
pub fn advise(batch: &Batch<'_>, was_asked: bool, report: &mut Report) {
    let findings = batch.files.iter().filter(|file| was_asked || file.input.provenance.path().is_some());
    let findings = findings.flat_map(|file| &file.items).flat_map(|item| &item.verdict.findings);
    let (repairable, others): (Vec<&Finding>, _) = findings.partition(|finding| finding.repair.is_some());
    let verdicts = || batch.files.iter().flat_map(|file| &file.items).map(|item| &item.verdict);
    if !was_asked {
        let mutated = verdicts().filter(|verdict| !verdict.mutations.is_empty()).count();
        let note = format!("Judged {} as mutated by policies; --diff shows how.", counted(mutated, "object"));
        report.notes.extend((mutated > 0).then_some(note));
        let advice = format!("--fix repairs {}; --diff shows how.", counted(repairable.len(), "finding"));
        report.notes.extend((!repairable.is_empty()).then_some(advice));
        return;
    }
    let mutations = verdicts().flat_map(|verdict| &verdict.mutations).map(|mutation| mutation.policy.as_str());
    let unrepaired: BTreeSet<&str> = others.iter().map(|finding| finding.rule.as_str()).chain(mutations).collect();
    let rules = batch.engine.config().rules.iter().enumerate();
    let off = rules.filter(|(position, rule)| rule.fix != Fix::None && !batch.engine.setting(*position).fix);
    let off: Vec<&str> = off.map(|(_, rule)| rule.id.as_str()).filter(|id| unrepaired.contains(id)).collect();
    if let Some(first) = off.first() {
        report
            .notes
            .push(format!("The repair is off for {}. Turn one on with `--set {first}.fix=true`.", listed(&off)));
    }
}
