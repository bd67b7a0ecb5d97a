//! Which environments are context for each other. None is, unless the command line says that all paths are one cluster
//! or names them together. Variants of one thing stay apart even then.

use foldhash::{HashMap, HashSet};

use super::batch::{Batch, File};
use super::copies::name_of;
use crate::k8s::kind;
use crate::source::Environment;

/// For each environment, the positions of the other files that it is judged with.
pub fn of(environments: &[Environment], files: &[File], is_one_cluster: bool) -> Vec<Vec<usize>> {
    let may_meet = |environment: usize| is_one_cluster || environments[environment].is_named;
    if (0..environments.len()).filter(|environment| may_meet(*environment)).count() < 2 {
        return vec![Vec::new(); environments.len()];
    }
    let mut namesakes: HashMap<_, Vec<_>> = HashMap::default();
    for ((file, _), item) in Batch::items_of(files).filter(|(_, item)| !item.object.outline().is(&kind::NAMESPACE)) {
        name_of(item.object.outline())
            .into_iter()
            .for_each(|name| namesakes.entry(name).or_default().push((file, &item.object)));
    }
    // A conflict rules out a whole root, or a single file if that belongs to no root.
    let unit_of = |file: usize| (files[file].environment, Some(file).filter(|_| files[file].environment == 0));
    let mut rivals = HashSet::default();
    for copies in namesakes.values().filter(|copies| copies.len() > 1) {
        let copies: Vec<_> = copies.iter().map(|(file, object)| (*file, object.whole())).collect();
        for (file, object) in &copies {
            let others = copies.iter().filter(|(other, own)| {
                files[*other].environment != files[*file].environment && own.json() != object.json()
            });
            rivals.extend(others.map(|(other, _)| (files[*file].environment, unit_of(*other))));
        }
    }
    let neighbours_of = |own: usize| {
        let meets = |other: usize| {
            other != own
                && may_meet(own)
                && may_meet(other)
                && environments[own].sources.is_disjoint(&environments[other].sources)
        };
        let met: Vec<bool> = (0..environments.len()).map(meets).collect();
        (0..files.len())
            .filter(|file| met[files[*file].environment] && !rivals.contains(&(own, unit_of(*file))))
            .collect()
    };
    (0..environments.len()).map(neighbours_of).collect()
}
