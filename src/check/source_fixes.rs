//! Repairs of rendered objects, made in the patch or base where that place is certain.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::batch::{Batch, Item};
use crate::finding::Finding;
use crate::json::{Json, PatchOp};
use crate::source::{Input, SourceEdit, rewrite};

/// One file's repairs.
pub struct SourceFix {
    pub original: Input,
    pub repaired: Input,
    /// What was done, and to which object.
    pub done: BTreeSet<String>,
    /// The positions of the rendered texts that it mends.
    pub mended: Vec<usize>,
}

/// One finding's repair.
struct Wanted<'a> {
    file: usize,
    item: &'a Item,
    finding: &'a Finding,
    edits: Vec<SourceEdit>,
}

fn is_same_place(one: &SourceEdit, other: &SourceEdit) -> bool {
    one.input.file.name == other.input.file.name && one.place.document == other.place.document
}

pub fn plan(batch: &Batch<'_>) -> Vec<SourceFix> {
    let mut wanted = Vec::new();
    for ((file, _), item) in Batch::items_of(&batch.files) {
        let object = LazyCell::new(|| item.object.whole());
        for (finding, repair) in
            item.verdict.findings.iter().filter_map(|finding| Some((finding, finding.repair.as_ref()?)))
        {
            let edits = repair.edits.iter().map(|edit| item.origin.source_edit(object.json(), edit));
            let edits = edits
                .collect::<Option<Vec<_>>>()
                .filter(|edits| edits.iter().all(|edit| is_same_place(edit, &edits[0])));
            wanted.extend(edits.filter(|edits| !edits.is_empty()).map(|edits| Wanted { file, item, finding, edits }));
        }
    }
    if wanted.is_empty() {
        return Vec::new();
    }
    let mut renderings: BTreeMap<(String, usize), usize> = BTreeMap::new();
    for base in Batch::items_of(&batch.files).filter_map(|(_, item)| item.origin.base(item.object.whole().json())) {
        *renderings.entry(base).or_default() += 1;
    }
    // A file may go into several environments, and all of them must want the same.
    let is_agreed = |repair: &&Wanted<'_>| {
        let first = &repair.edits[0];
        let alike = wanted
            .iter()
            .filter(|other| other.finding.rule == repair.finding.rule && is_same_place(&other.edits[0], first));
        let is_same = |other: &&Wanted<'_>| {
            other.edits.iter().map(|edit| &edit.edit).eq(repair.edits.iter().map(|edit| &edit.edit))
        };
        let askers = alike.clone().map(|other| std::ptr::from_ref(other.item)).collect::<BTreeSet<_>>().len();
        let users = renderings.get(&(first.input.file.name.clone(), first.place.document)).filter(|_| first.is_in_base);
        alike.filter(is_same).count() >= users.copied().unwrap_or(askers)
    };
    let mut by_file: BTreeMap<&str, Vec<&Wanted<'_>>> = BTreeMap::new();
    wanted
        .iter()
        .filter(is_agreed)
        .for_each(|repair| by_file.entry(&repair.edits[0].input.file.name).or_default().push(repair));
    by_file.into_values().filter_map(|repairs| fix_of(&repairs)).collect()
}

fn fix_of(repairs: &[&Wanted<'_>]) -> Option<SourceFix> {
    let original = repairs.first()?.edits.first()?.input.clone();
    let mut documents: BTreeMap<usize, (&SourceEdit, Json, Vec<PatchOp>)> = BTreeMap::new();
    let (mut applied, mut done) = (Vec::<&SourceEdit>::new(), BTreeSet::new());
    for repair in repairs {
        for edit in &repair.edits {
            if !applied.iter().any(|earlier| is_same_place(earlier, edit) && earlier.edit == edit.edit) {
                let (_, document, operations) =
                    documents.entry(edit.place.document).or_insert_with(|| (edit, edit.document.clone(), Vec::new()));
                operations.extend(edit.edit.apply(document));
                applied.push(edit);
                done.insert(format!(
                    "{}: {} ({})",
                    repair.item.object.outline().reference(),
                    repair.finding.repair.as_ref()?.description,
                    repair.finding.rule
                ));
            }
        }
    }
    let operations: Vec<_> =
        documents.into_values().map(|(edit, _, operations)| (edit.place.clone(), operations)).collect();
    let text = rewrite(&original.file, &operations).ok().filter(|text| text.text != original.file.text)?;
    Some(SourceFix {
        repaired: original.with_text(text),
        original,
        done,
        mended: repairs.iter().map(|repair| repair.file).collect(),
    })
}
