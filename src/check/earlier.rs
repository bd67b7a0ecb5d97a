//! The state that `--before` or `--since` gives, and which of its objects each present one is.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::Options;
use super::batch::{Batch, File, Item, Position};
use super::context::{Context, key_of};
use super::copies::name_of;
use crate::cluster::ObjectKey;
use crate::engine::Engine;
use crate::k8s::Object;
use crate::report::Report;
use crate::source::{Environment, LeftOut, Revision, SourceError, survey};

/// Where the earlier state comes from.
pub enum Baseline {
    Paths(Vec<PathBuf>),
    /// A Git revision of the same paths.
    Revision(String),
}

pub struct Earlier {
    /// With the verdicts that they had then.
    pub files: Vec<File>,
    environments: Vec<Environment>,
    pub left_out: Vec<LeftOut>,
    revision: Option<Revision>,
}

/// How the present files differ from the earlier ones.
#[derive(Default)]
pub struct Pairs {
    /// For a present object, its earlier version.
    pub versions: HashMap<Position, Position>,
    /// The earlier objects of which no copy is left, each after the present environment that it has gone from.
    pub gone: Vec<(usize, Position)>,
}

impl Earlier {
    /// `Err` if there is nothing to compare with. A broken document is only added to the report's errors.
    pub fn read(
        baseline: &Baseline,
        options: &Options,
        engine: &Engine,
        context: &mut Context,
        report: &mut Report,
    ) -> Result<Self, SourceError> {
        let (paths, values, revision) = match baseline {
            Baseline::Paths(paths) => match paths.iter().find(|path| *path != Path::new("-") && !path.exists()) {
                Some(path) => {
                    return Err(SourceError::general(format!("--before {}: there is no such path", path.display())));
                }
                None => (paths.clone(), options.values.clone(), None),
            },
            Baseline::Revision(name) => {
                let failed = |cause: String| SourceError::general(format!("--since {name}: {cause}"));
                let first = options.paths.first().map_or(Path::new("."), PathBuf::as_path);
                let revision = Revision::export(name, first).map_err(|error| failed(error.to_string()))?;
                let mut paths = Vec::new();
                for path in &options.paths {
                    let outside =
                        || failed(format!("{} is not in the repository of {}", path.display(), first.display()));
                    paths.extend(Some(revision.place_of(path).ok_or_else(outside)?).filter(|place| place.exists()));
                }
                let then = |file: &PathBuf| {
                    revision.place_of(file).filter(|place| place.exists()).unwrap_or_else(|| file.clone())
                };
                (paths, options.values.iter().map(then).collect(), Some(revision))
            }
        };
        let mut rendering = options.rendering(context);
        (rendering.helm.values, rendering.work_tree) =
            (values, revision.as_ref().map(|revision| revision.work_tree.clone()));
        let Batch { mut files, environments, left_out, mut errors, .. } =
            Batch::earlier(engine, context, survey(&paths, &rendering));
        errors.extend(files.iter_mut().flat_map(|file| file.errors.drain(..)));
        let earlier = Self { files, environments, left_out, revision };
        report.errors.extend(errors.into_iter().map(|error| SourceError {
            file: earlier.rename_in(&error.file),
            message: earlier.rename_in(&error.message),
            ..error
        }));
        Ok(earlier)
    }

    pub fn item(&self, (file, item): Position) -> &Item {
        &self.files[file].items[item]
    }

    /// Whether the path has gone since the revision, which is a delete and no error.
    pub fn was_deleted(&self, path: &Path) -> bool {
        let then = self.revision.as_ref().and_then(|revision| revision.place_of(path));
        !path.exists() && then.is_some_and(|then| then.exists())
    }

    pub fn rename_in(&self, text: &str) -> String {
        self.revision.as_ref().map_or_else(|| text.to_owned(), |revision| revision.rename_in(text))
    }

    /// Objects are known by kind, namespace and name, so one that moved to another file is the same. Among several
    /// copies, those of one environment belong together, and then those whose files have the most alike paths.
    pub fn pair_with(&self, present: &[File], environments: &[Environment]) -> Pairs {
        let successor_of = |then: &Environment| {
            let alike = environments
                .iter()
                .enumerate()
                .filter(|(_, now)| now.key == then.key && now.name.is_empty() == then.name.is_empty());
            alike.max_by_key(|(_, now)| shared_ending(&then.name, &now.name)).map(|(position, _)| position)
        };
        let successors: Vec<Option<usize>> = self.environments.iter().map(successor_of).collect();
        let successor = |(file, _): Position| successors[self.files[file].environment];
        let mut copies: HashMap<ObjectKey, [Vec<Position>; 2]> = HashMap::default();
        for (side, files) in [&self.files[..], present].into_iter().enumerate() {
            for (position, item) in Batch::items_of(files) {
                copies.entry(key_of(item.object.outline())).or_default()[side].push(position);
            }
        }
        let mut pairs = Pairs::default();
        for [mut old, new] in copies.into_values() {
            let mut candidates: Vec<_> = old.iter().flat_map(|old| new.iter().map(move |new| (*old, *new))).collect();
            if candidates.len() > 1 {
                let (old_objects, new_objects) = (whole_objects(&self.files, &old), whole_objects(present, &new));
                candidates.sort_by_cached_key(|(old, new)| {
                    let (then, now) = (&self.files[old.0], &present[new.0]);
                    Reverse((
                        successor(*old) == Some(now.environment),
                        shared_ending(&then.input.file.name, &now.input.file.name),
                        old_objects[old].json() == new_objects[new].json(),
                    ))
                });
            }
            for (then, now) in candidates {
                if !pairs.versions.contains_key(&now) && old.contains(&then) {
                    old.retain(|other| *other != then);
                    pairs.versions.insert(now, then);
                }
            }
            old.dedup_by_key(|position| successor(*position));
            old.retain(|then| {
                let is_left = new
                    .iter()
                    .any(|now| successor(*then).is_none_or(|environment| environment == present[now.0].environment));
                !is_left && name_of(self.item(*then).object.outline()).is_some()
            });
            pairs.gone.extend(old.into_iter().map(|position| (successor(position).unwrap_or(0), position)));
        }
        pairs.gone.sort_unstable();
        pairs
    }
}

fn whole_objects<'a>(files: &'a [File], positions: &[Position]) -> HashMap<Position, Cow<'a, Object>> {
    positions.iter().map(|&(file, item)| ((file, item), files[file].items[item].object.whole())).collect()
}

/// How many of their last parts two paths share.
fn shared_ending(one: &str, other: &str) -> usize {
    let [one, other] = [one, other].map(|path| Path::new(path).components().rev());
    one.zip(other).take_while(|(one, other)| one == other).count()
}
