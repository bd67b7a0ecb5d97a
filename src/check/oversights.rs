//! Notes on objects that were surely meant to be judged, and that no rule gets to see.

use super::batch::File;
use crate::k8s::{Kind, kind};
use crate::wording::counted;

pub fn notes(files: &[File]) -> impl Iterator<Item = String> {
    overwritten(files).into_iter().chain(misnamed(files))
}

/// Two objects with no `---` between them are one map with repeated keys, of which kubectl too keeps the last.
fn overwritten(files: &[File]) -> Option<String> {
    let mut places = files.iter().flat_map(|file| {
        let positions = file.items.iter().filter_map(|item| item.origin.repetition_of("kind"));
        positions.map(|position| format!("{}:{}", file.input.file.name, position.line))
    });
    let first = places.next()?;
    Some(format!(
        "`kind` is given twice in {}, such as at {first}, and only the last counts. Is a `---` missing?",
        counted(places.count() + 1, "document"),
    ))
}

/// An unknown kind is no error, but `kind: deployment` must not pass for a clean Deployment.
fn misnamed(files: &[File]) -> Option<String> {
    let objects = files.iter().flat_map(|file| file.items.iter().map(move |item| (file, item.object.outline().kind())));
    let mut misnamed = objects.filter_map(|(file, written)| Some((file, written, meant_by(written)?)));
    let (file, written, meant) = misnamed.next()?;
    let [written, meant] = [written, meant].map(|kind| format!("`{} {}`", kind.api_version(), kind.name));
    Some(format!(
        "Not checked: {} whose kind Kubernetes does not have, such as {written} in {}; did you mean {meant}?",
        counted(misnamed.count() + 1, "object"),
        file.input.file.name,
    ))
}

/// The group of a custom resource has a dot in it, so one with none is Kubernetes' own.
fn meant_by(written: &Kind) -> Option<&'static Kind> {
    let candidates = if written.is_undeclared() { kind::KNOWN.as_slice() } else { &[] };
    let is_meant = |known: &&Kind| {
        let is_its_group = known.group == written.group || known.is_served() && !written.group.contains('.');
        is_its_group && strsim::osa_distance(&known.name.to_lowercase(), &written.name.trim().to_lowercase()) <= 1
    };
    candidates.iter().copied().find(is_meant)
}
