//! The objects of one `check`, by file and by environment.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::context::Context;
use super::earlier::Earlier;
use super::held::Held;
use super::judging::{self, Judged};
use super::placeholders;
use crate::cluster::{Entry, ObjectKey};
use crate::engine::{Engine, Verdict};
use crate::framework::Written;
use crate::k8s::{Kind, Object, kind};
use crate::report::Report;
use crate::source::{Environment, Input, LeftOut, Manifest, Omission, Origin, Provenance, SourceError, Survey};

/// Above this much text, objects are packed and layouts are dropped to save memory. An object with a finding is then
/// parsed a second time.
const LARGE_BYTES: usize = 32 << 20;

pub struct Batch<'a> {
    pub engine: &'a Engine,
    pub files: Vec<File>,
    pub environments: Vec<Environment>,
    pub left_out: Vec<LeftOut>,
    /// Those that belong to no file here, since it could not be opened or rendered.
    pub errors: Vec<SourceError>,
    pub skipped: usize,
    pub context: &'a mut Context,
    pub earlier: Option<&'a Earlier>,
    /// With `--cluster`, the objects that the files would replace.
    pub stored: HashMap<ObjectKey, Object>,
    /// Whether it is the earlier side of a change, of which only the findings on its own objects matter.
    pub is_earlier: bool,
    notes: Vec<String>,
    judged: Judged,
}

/// The position of a file, and of an object in it.
pub type Position = (usize, usize);

pub struct File {
    pub input: Input,
    /// Its position among the environments.
    pub environment: usize,
    /// Whether the same file is in the batch again, for another root.
    pub is_repeated: bool,
    pub items: Vec<Item>,
    pub errors: Vec<SourceError>,
    left_out: Option<LeftOut>,
}

pub struct Item {
    pub object: Held,
    pub origin: Origin,
    pub written: Written,
    /// Its entry in the index, against which other objects are judged. `None` if no cluster holds its kind, or if too
    /// much of it is unknown.
    pub entry: Option<Arc<Entry>>,
    pub verdict: Verdict,
}

impl File {
    fn read(input: Input, environment: usize, context: &Context, save_memory: bool) -> Self {
        let contents = input.contents();
        let namespace = input.namespace.as_deref().unwrap_or(&context.namespace);
        let items = contents.manifests.into_par_iter().map(|Manifest { json, is_k3s_config, mut origin }| {
            let written = Written { repeated_keys: origin.repeated_keys() };
            if save_memory {
                origin.drop_deep_layout();
            }
            let object = if is_k3s_config {
                Object::with_kind(json, &kind::K3S_CONFIG, "")
            } else {
                context.object(json, namespace)
            };
            Item { object: Held::new(object, save_memory), origin, written, entry: None, verdict: Verdict::default() }
        });
        Self {
            items: items.collect(),
            errors: contents.errors,
            left_out: contents.left_out,
            input,
            environment,
            is_repeated: false,
        }
    }

    /// Whether it was only met in a folder, and gave nothing but errors.
    fn has_only_errors(&self) -> bool {
        matches!(self.input.provenance, Provenance::Found(_)) && self.items.is_empty() && !self.errors.is_empty()
    }

    pub fn is_blank(&self) -> bool {
        self.items.is_empty() && self.errors.is_empty() && self.left_out.is_none()
    }
}

impl<'a> Batch<'a> {
    pub fn new(engine: &'a Engine, context: &'a mut Context, survey: Survey, earlier: Option<&'a Earlier>) -> Self {
        let mut batch = Self { earlier, ..Self::read(engine, context, survey) };
        let objects = Self::items_of(&batch.files).map(|(_, item)| item.object.outline());
        (batch.stored, batch.notes) = batch.context.stored_versions(objects.filter(|object| engine.compares(object)));
        batch.judge();
        batch
    }

    pub fn earlier(engine: &'a Engine, context: &'a mut Context, survey: Survey) -> Self {
        let mut batch = Self { is_earlier: true, ..Self::read(engine, context, survey) };
        batch.judge();
        batch
    }

    fn read(engine: &'a Engine, context: &'a mut Context, survey: Survey) -> Self {
        let Survey { environments, inputs, mut left_out, skipped, errors } = survey;
        let is_large = inputs.iter().map(|(_, input)| input.file.text.len()).sum::<usize>() > LARGE_BYTES;
        let read = inputs.into_par_iter().map(|(environment, input)| File::read(input, environment, context, is_large));
        let mut files: Vec<File> = read.collect();
        let mut uses: HashMap<String, usize> = HashMap::default();
        files.iter().for_each(|file| *uses.entry(file.input.file.name.clone()).or_default() += 1);
        for file in &mut files {
            file.is_repeated = uses.get(&file.input.file.name).is_some_and(|uses| *uses > 1);
            left_out.extend(file.left_out.clone());
            // An unreadable rendered document is an error only if the command line names its package.
            if matches!(file.input.provenance, Provenance::Rendered(_)) && !environments[file.environment].is_named {
                left_out.extend(file.errors.drain(..).map(|error| LeftOut {
                    reason: Omission::RenderFailed,
                    file: error.file,
                    message: format!("a document that it renders cannot be read: {}", error.message),
                }));
            }
        }
        let (stored, notes, judged) = Default::default();
        Self {
            engine,
            files,
            environments,
            left_out,
            errors,
            skipped,
            context,
            earlier: None,
            stored,
            is_earlier: false,
            notes,
            judged,
        }
    }

    /// A file that is not part of the batch.
    pub fn read_file(&self, input: Input) -> File {
        File::read(input, 0, self.context, false)
    }

    pub fn items_of(files: &[File]) -> impl Iterator<Item = (Position, &Item)> + Clone {
        files.iter().enumerate().flat_map(|(position, file)| {
            file.items.iter().enumerate().map(move |(index, item)| ((position, index), item))
        })
    }

    /// Replaces the text of the files at these positions. Every verdict may change with that.
    pub fn replace(&mut self, inputs: Vec<(usize, Input)>) {
        if inputs.is_empty() {
            return;
        }
        let read = inputs.into_par_iter().map(|(position, input)| (position, self.read_file(input)));
        for (position, file) in read.collect::<Vec<_>>() {
            let File { environment, is_repeated, .. } = self.files[position];
            self.files[position] = File { environment, is_repeated, ..file };
        }
        self.judge();
    }

    /// The scope of a custom kind is guessed from its name, unless its definition is among the objects.
    fn apply_defined_scopes(&mut self) {
        let items = self.files.iter().flat_map(|file| &file.items);
        let defined: HashSet<&Kind> = items.filter_map(|item| Kind::defined_by(item.object.outline().root())).collect();
        for file in &mut self.files {
            let namespace = file.input.namespace.as_deref().unwrap_or(&self.context.namespace);
            for item in &mut file.items {
                if let Some(kind) = defined.get(item.object.outline().kind()) {
                    item.object.set_kind(kind, namespace);
                }
            }
        }
    }

    fn judge(&mut self) {
        self.apply_defined_scopes();
        let index = &mut self.context.layers.index;
        index.schemas =
            self.context.schemas.catalogue(Self::items_of(&self.files).map(|(_, item)| item.object.outline()));
        self.files.par_iter_mut().for_each(|File { input, items, .. }| {
            items.par_iter_mut().for_each(|item| {
                let object = item.object.whole();
                let is_altered = input.unbuilt.as_ref().is_some_and(|unbuilt| unbuilt.alters(object.json()));
                let is_context =
                    object.kind().is_served() && !is_altered && !placeholders::has_unknown_compared_field(&object);
                item.entry = is_context.then(|| index.digest(&object).into());
            });
        });
        self.judged = judging::judge(self);
    }

    pub fn record(mut self, mut report: Report) -> Report {
        report.notes.append(&mut self.notes);
        self.context.schemas.record(&mut report);
        self.judged.record(self.earlier, &self.environments, &mut report);
        if self.files.iter().any(File::has_only_errors) {
            report.notes.push("To pass over a file in a folder, name it in .plimsollignore.".into());
        }
        report.skipped = self.skipped + self.files.iter().filter(|file| file.is_blank()).count();
        report.left_out = self.left_out;
        report.errors.extend(self.files.iter_mut().flat_map(|file| file.errors.drain(..)).chain(self.errors));
        let items = self.files.into_par_iter().flat_map(|file| {
            let environment = self.environments[file.environment].name.as_str();
            file.items.into_par_iter().map(move |item| (environment, item))
        });
        let parts = items.fold(Report::default, |mut part, (environment, item)| {
            let is_clean = item.verdict.findings.is_empty() && item.verdict.excepted.is_empty();
            let object = if is_clean { Cow::Borrowed(item.object.outline()) } else { item.object.whole() };
            part.record_in(environment, &object, item.verdict, Some(&item.origin));
            part
        });
        report.merge(parts.reduce(Report::default, Report::merge))
    }
}
