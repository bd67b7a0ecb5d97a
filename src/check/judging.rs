//! Judges a batch: each environment by itself, laid over what is known of the cluster.

use std::borrow::Cow;
use std::mem;
use std::path::Path;

use jiff::Timestamp;
use rayon::prelude::*;

use super::batch::{Batch, Item, Position};
use super::context::key_of;
use super::copies::{Copies, Round};
use super::earlier::{Earlier, Pairs};
use super::layers::Mark;
use super::victims::{self, BrokenObject};
use super::{neighbours, placeholders};
use crate::engine::{Input, Subject, Verdict};
use crate::finding::{Action, Finding};
use crate::k8s::{Object, kind};
use crate::report::Report;
use crate::source::{Environment, Omission, Provenance, normalized};
use crate::wording::counted;

/// What comes of judging a batch, besides the verdicts on its own objects. Environments are given by their positions.
#[derive(Default)]
pub struct Judged {
    /// By their positions among the earlier files.
    deleted: Vec<(usize, Position, Verdict)>,
    /// Objects that may have gone, or may be in a document that cannot be read.
    unaccounted: usize,
    forgiven: usize,
    victims: Vec<(usize, BrokenObject)>,
    note_on_copies: Option<String>,
}

struct Judging<'b, 'a> {
    batch: &'b mut Batch<'a>,
    pairs: Pairs,
    now: Timestamp,
    judged: Judged,
}

pub fn judge(batch: &mut Batch<'_>) -> Judged {
    let pairs = batch.earlier.map(|earlier| earlier.pair_with(&batch.files, &batch.environments)).unwrap_or_default();
    let neighbours = neighbours::of(&batch.environments, &batch.files, batch.context.is_one_cluster);
    let mut members = vec![Vec::new(); batch.environments.len()];
    batch.files.iter().enumerate().for_each(|(position, file)| members[file.environment].push(position));
    let looks_for_victims = batch.context.cluster.is_some() && !batch.is_earlier;
    let mut was_laid_over = vec![false; batch.files.len()];

    let mut judging = Judging { batch, pairs, now: Timestamp::now(), judged: Judged::default() };
    for (environment, (members, neighbours)) in members.iter().zip(&neighbours).enumerate() {
        let deleted_before = judging.judged.deleted.len();
        judging.judge_environment(environment, members, neighbours);
        // A search judges the whole cluster, so it is skipped if an earlier search already had these files in place.
        if looks_for_victims
            && (members.iter().any(|file| !was_laid_over[*file]) || judging.judged.deleted.len() > deleted_before)
        {
            members.iter().chain(neighbours).for_each(|file| was_laid_over[*file] = true);
            judging.find_victims(environment);
        }
    }
    judging.judged
}

impl<'a> Judging<'_, 'a> {
    fn judge_environment(&mut self, environment: usize, members: &[usize], neighbours: &[usize]) {
        self.batch.context.layers.go_back_to(Mark::default());
        let deleted = self.remove_deleted(environment);
        self.lay_over(environment, neighbours, members);
        let copies = Copies::among(&self.batch.files, members);
        self.judged.note_on_copies = self.judged.note_on_copies.take().or(copies.note.filter(|_| environment == 0));
        self.run(&copies.rounds);
        for (position, object) in deleted {
            let input = Input::new(Subject::Removed(&object), &self.batch.context.layers.index, self.now);
            self.judged.deleted.push((environment, position, self.batch.engine.judge(&input)));
        }
    }

    fn lay_over(&mut self, environment: usize, neighbours: &[usize], members: &[usize]) {
        let Batch { engine, files, environments, context, .. } = &mut *self.batch;
        let layers = &mut context.layers;
        let mut met: Vec<usize> = neighbours.iter().map(|file| files[*file].environment).chain([environment]).collect();
        // What could not be rendered has no environment of its own, and counts with the first.
        met.extend(context.is_one_cluster.then_some(0));
        met.dedup();
        let open = met.iter().flat_map(|environment| &environments[*environment].open_namespaces);
        layers.index.assumed.open.extend(open.map(|namespace| (None, namespace.clone())));
        for item in neighbours.iter().chain(members).flat_map(|file| &files[*file].items) {
            let (kind, namespace) = (item.object.outline().kind(), item.object.outline().namespace());
            let is_anywhere = placeholders::has_placeholder(namespace);
            item.entry.iter().for_each(|entry| layers.put(entry));
            if item.entry.is_none() || is_anywhere {
                layers.index.assumed.open.insert((Some(kind), if is_anywhere { "" } else { namespace }.into()));
            }
        }
        // Other objects meet each one as it will be stored: a Service may select a label that a policy adds.
        let index = &layers.index;
        let own = files.par_iter_mut().filter(|file| file.environment == environment).flat_map(|file| &mut file.items);
        let mutated = own.filter(|item| engine.has_mutations() && item.entry.is_some()).filter_map(|item| {
            let object = engine.mutated(&Input::new(Subject::Stored(&item.object.whole()), index, self.now))?;
            Some(item.entry.insert(index.digest(&object).into()).clone())
        });
        mutated.collect::<Vec<_>>().iter().for_each(|entry| layers.put(entry));
    }

    /// Removes the deleted objects from the context, and returns them. If any input is unreadable they may be in it,
    /// and so they stay.
    fn remove_deleted(&mut self, environment: usize) -> Vec<(Position, Cow<'a, Object>)> {
        let Some(earlier) = self.batch.earlier else { return Vec::new() };
        let gone = self.pairs.gone.iter().filter(|(from, _)| *from == environment);
        let gone: Vec<_> = gone.map(|(_, position)| (*position, earlier.item(*position).object.whole())).collect();
        let is_fully_read = gone.is_empty() || self.is_fully_read(earlier);
        let layers = &mut self.batch.context.layers;
        if !is_fully_read {
            gone.iter().for_each(|(_, object)| layers.put(&layers.index.digest(object).into()));
            self.judged.unaccounted += gone.len();
            return Vec::new();
        }
        gone.iter().for_each(|(_, object)| layers.take_out(key_of(object)));
        layers.index.assumed.deleted = gone.iter().map(|(_, object)| key_of(object)).collect();
        gone
    }

    /// Whether everything was read, and nothing is left out that was not before.
    fn is_fully_read(&self, earlier: &Earlier) -> bool {
        let Batch { files, errors, left_out, .. } = &*self.batch;
        let has_grown = |reason: Omission| {
            let [then, now] =
                [&earlier.left_out, left_out].map(|all| all.iter().filter(|one| one.reason == reason).count());
            reason != Omission::Unused && now > then
        };
        errors.is_empty()
            && files.iter().all(|file| file.errors.is_empty())
            && !left_out.iter().any(|one| has_grown(one.reason))
    }

    fn run(&mut self, rounds: &[Round]) {
        for round in rounds {
            match round {
                Round::Judge(files) => self.judge_files(files),
                Round::Within { hidden, shown, rounds } => {
                    let (files, layers) = (&self.batch.files, &mut self.batch.context.layers);
                    let mark = layers.mark();
                    let hidden =
                        hidden.iter().flat_map(|file| &files[*file].items).filter_map(|item| item.entry.as_ref());
                    hidden.filter(|entry| entry.kind != &kind::NAMESPACE).for_each(|entry| layers.hide(entry));
                    shown
                        .iter()
                        .filter_map(|(file, item)| files[*file].items[*item].entry.as_ref())
                        .for_each(|entry| layers.put(entry));
                    self.run(rounds);
                    self.batch.context.layers.go_back_to(mark);
                }
            }
        }
    }

    fn judge_files(&mut self, positions: &[usize]) {
        let mut taken: Vec<_> =
            positions.iter().map(|file| (*file, mem::take(&mut self.batch.files[*file].items))).collect();
        let items = taken.par_iter_mut().flat_map(|(file, items)| {
            let file = *file;
            items.par_iter_mut().enumerate().map(move |(index, item)| ((file, index), item))
        });
        let forgiven: usize = items.map(|(position, item)| self.judge_item(item, position)).sum();
        self.judged.forgiven += forgiven;
        taken.into_iter().for_each(|(file, items)| self.batch.files[file].items = items);
    }

    /// Gives the number of findings that its earlier version had too.
    fn judge_item(&self, item: &mut Item, position: Position) -> usize {
        let Batch { engine, context, earlier, stored, files, is_earlier, .. } = &*self.batch;
        let file = &files[position.0].input;
        let before = earlier.zip(self.pairs.versions.get(&position)).map(|(earlier, position)| earlier.item(*position));
        let (object, old_object) = (item.object.whole(), before.map(|before| before.object.whole()));
        let old = match context.cluster {
            _ if file.is_replaced => None,
            Some(_) => stored.get(&key_of(&object)),
            None => old_object.as_deref(),
        };
        let subject = old.map_or(Subject::Stored(&object), |old| Subject::Changed { old, new: &object });
        let input = Input { written: Some(&item.written), ..Input::new(subject, &context.layers.index, self.now) };
        let mut verdict = engine.judge(&input);
        placeholders::set_aside(&object, &mut verdict, engine);
        if let Some(unbuilt) = &file.unbuilt {
            placeholders::allow_for(unbuilt, &object, &mut verdict);
        }
        if matches!(file.provenance, Provenance::Found(_)) && (file.namespace.is_none() || file.unbuilt.is_some()) {
            placeholders::soften_blanks(&object, &mut verdict);
        }
        if file.is_guessed() {
            verdict.findings.iter_mut().for_each(|finding| finding.action = finding.action.min(Action::Warn));
        }
        if !is_earlier {
            let files_of = |finding: &Finding| {
                let names = [
                    item.origin.locate(object.json(), &finding.path).file,
                    item.origin.source_name(),
                    file.file.name.clone(),
                ];
                names.iter().flat_map(|name| spellings(name, context.top.as_deref())).collect()
            };
            engine.except_by_path(&object, &mut verdict, files_of, self.now);
        }
        let found = verdict.findings.len();
        if let Some((before, old)) = before.zip(old_object.as_ref()) {
            engine.forgive(old, &before.verdict.findings, &object, &mut verdict.findings);
        }
        item.verdict = verdict;
        found - item.verdict.findings.len()
    }

    fn find_victims(&mut self, environment: usize) {
        let (engine, layers) = (self.batch.engine, &mut self.batch.context.layers);
        let suspects = victims::suspects(engine, layers, self.now);
        layers.go_back_to(Mark::default());
        let found = victims::confirm(engine, suspects, &layers.index, self.now);
        self.judged.victims.extend(found.into_iter().map(|victim| (environment, victim)));
    }
}

/// A file's name as it is reported, and from the top of its repository.
fn spellings(name: &str, top: Option<&Path>) -> Vec<String> {
    let real = Path::new(name).canonicalize().ok();
    let from_top = real.as_ref().zip(top).and_then(|(real, top)| real.strip_prefix(top).ok());
    from_top.into_iter().chain([normalized(Path::new(name)).as_path()]).map(|path| path.display().to_string()).collect()
}

impl Judged {
    pub fn record(self, earlier: Option<&Earlier>, environments: &[Environment], report: &mut Report) {
        report.notes.extend(self.note_on_copies);
        for (environment, victim) in self.victims {
            report.record_in(&environments[environment].name, &victim.object, victim.verdict, None);
        }
        let Some(earlier) = earlier else { return };
        let (old, deleted) = (counted(self.forgiven, "finding"), counted(self.deleted.len(), "object"));
        report.notes.push(format!(
            "Only the change is judged. Deleted: {deleted}. Not shown, as they were there before: {old}."
        ));
        if self.unaccounted > 0 {
            let objects = counted(self.unaccounted, "object");
            report.notes.push(format!("Not counted as deleted, since some input could not be read: {objects}."));
        }
        let mut part = Report::default();
        for (environment, position, verdict) in self.deleted {
            let item = earlier.item(position);
            part.record_in(&environments[environment].name, &item.object.whole(), verdict, Some(&item.origin));
        }
        part.rename_files(|file| earlier.rename_in(file));
        *report = mem::take(report).merge(part);
    }
}
