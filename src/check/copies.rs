//! Objects that several files define differently, as the folders of two environments do.
//!
//! Two folders, or two files in one folder, that define an object differently are alternatives: they are never installed
//! together, so each is judged without the other. Any other file sees the copy that lies nearest to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path};

use foldhash::HashMap;

use super::batch::{File, Position};
use crate::json::Json;
use crate::k8s::{Kind, Object, kind};
use crate::wording::counted;

/// How the files of one environment are judged. Files are given by their positions.
pub enum Round {
    Judge(Vec<usize>),
    /// These rounds run with some files taken out of the context, and then some objects put in.
    Within {
        hidden: Vec<usize>,
        shown: Vec<Position>,
        rounds: Vec<Round>,
    },
}

pub struct Copies {
    pub rounds: Vec<Round>,
    pub note: Option<String>,
}

struct Placed<'a> {
    folders: Vec<Component<'a>>,
    position: usize,
    objects: usize,
    copies: Vec<Contested>,
}

/// An object that another file contradicts.
#[derive(Clone, Copy)]
struct Contested {
    item: usize,
    /// Numbers that tell names, and the contents under one name, apart.
    name: usize,
    version: usize,
    /// False for a Namespace, since apps that are installed together often each declare it.
    marks_alternatives: bool,
}

impl Copies {
    pub fn among(files: &[File], members: &[usize]) -> Self {
        let mut namesakes: HashMap<_, Vec<Position>> = HashMap::default();
        for &file in members {
            for (item, name) in files[file]
                .items
                .iter()
                .enumerate()
                .filter_map(|(index, item)| Some((index, name_of(item.object.outline())?)))
            {
                let positions = namesakes.entry(name).or_default();
                // Within a file the last counts.
                positions.pop_if(|(earlier, _)| *earlier == file);
                positions.push((file, item));
            }
        }
        let object_at = |(file, item): Position| &files[file].items[item].object;
        let differ = |positions: &Vec<Position>| {
            let first = object_at(positions[0]).whole();
            positions[1..].iter().any(|other| object_at(*other).whole().json() != first.json())
        };
        let mut contested: Vec<Vec<Position>> =
            namesakes.into_values().filter(|positions| positions.len() > 1 && differ(positions)).collect();
        contested.sort_unstable();
        let Some([one, .., another]) = contested.first().map(Vec::as_slice) else {
            return Self { rounds: vec![Round::Judge(members.to_vec())], note: None };
        };
        let note = format!(
            "Defined differently in several files: {}, such as {} in {} and {}. Such files and their folders are taken \
             for alternatives, and judged apart.",
            counted(contested.len(), "object"),
            object_at(*one).outline().reference(),
            files[one.0].input.file.name,
            files[another.0].input.file.name,
        );

        let mut copies: HashMap<usize, Vec<Contested>> = HashMap::default();
        for (name, positions) in contested.iter().enumerate() {
            let mut versions: Vec<Json> = Vec::new();
            for &(file, item) in positions {
                let object = object_at((file, item)).whole();
                let version = versions.iter().position(|known| known == object.json()).unwrap_or(versions.len());
                versions.extend((version == versions.len()).then(|| object.json().share()));
                copies.entry(file).or_default().push(Contested {
                    item,
                    name,
                    version,
                    marks_alternatives: !object.is(&kind::NAMESPACE),
                });
            }
        }
        let place = |&position: &usize| {
            let folders =
                Path::new(&files[position].input.file.name).components().filter(|part| *part != Component::CurDir);
            Placed {
                folders: folders.collect(),
                position,
                objects: files[position].items.len(),
                copies: copies.remove(&position).unwrap_or_default(),
            }
        };
        let mut placed: Vec<Placed<'_>> = members.iter().map(place).collect();
        placed.sort_by(|a, b| a.folders.cmp(&b.folders));
        Self { rounds: descend(&placed, 0), note: Some(note) }
    }
}

/// Every file is judged in exactly one round. All of them share the folders above `depth`.
fn descend(files: &[Placed<'_>], depth: usize) -> Vec<Round> {
    let groups: Vec<_> =
        files.chunk_by(|a, b| a.folders.get(depth).is_some() && a.folders.get(depth) == b.folders.get(depth)).collect();
    let mut holders: BTreeMap<usize, Vec<(usize, Contested)>> = BTreeMap::new();
    for (group, members) in groups.iter().enumerate() {
        members
            .iter()
            .flat_map(|file| &file.copies)
            .for_each(|copy| holders.entry(copy.name).or_default().push((group, *copy)));
    }
    holders.retain(|_, copies| copies.iter().any(|(_, copy)| copy.version != copies[0].1.version));
    let mut rivals: BTreeMap<usize, BTreeSet<usize>> = BTreeMap::new();
    for copies in holders.values() {
        for (group, own) in copies {
            let others = copies
                .iter()
                .filter(|(other, copy)| other != group && copy.version != own.version && copy.marks_alternatives);
            rivals.entry(*group).or_default().extend(others.map(|(other, _)| *other));
        }
    }

    let positions = |files: &[Placed<'_>]| files.iter().map(|file| file.position).collect::<Vec<_>>();
    let others = groups.iter().enumerate().filter(|(group, _)| !rivals.contains_key(group));
    let others = Round::Judge(others.flat_map(|(_, members)| positions(members)).collect());
    let copies = farthest_first(files).flat_map(|file| file.copies.iter().map(|copy| (file.position, copy.item)));
    let mut rounds = vec![Round::Within { hidden: Vec::new(), shown: copies.collect(), rounds: vec![others] }];
    for (group, rivals) in rivals {
        let hidden = rivals.iter().flat_map(|rival| positions(groups[*rival])).collect();
        let shown = farthest_first(groups[group]).flat_map(|file| (0..file.objects).map(|item| (file.position, item)));
        rounds.push(Round::Within { hidden, shown: shown.collect(), rounds: descend(groups[group], depth + 1) });
    }
    rounds
}

/// The deepest files first. Of two copies the one put into the context last counts, so the nearest wins.
fn farthest_first<'a>(files: &'a [Placed<'a>]) -> impl Iterator<Item = &'a Placed<'a>> {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|file| Reverse(file.folders.len()));
    files.into_iter()
}

/// `None` for what the cluster never holds, and for what gets a new name each time.
pub fn name_of(object: &Object) -> Option<(&'static Kind, &str, &str)> {
    let name = object.metadata().get("name").non_empty().filter(|_| object.kind().is_served())?;
    Some((object.kind(), object.namespace(), name)).filter(|_| !super::placeholders::has_placeholder(name))
}
