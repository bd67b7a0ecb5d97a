//! The difference between two documents: as edits, or carried over to a third document that resembles the first.

use std::borrow::Cow;
use std::collections::VecDeque;

use foldhash::HashMap;

use super::{At, Edit, Json, Map, Path, Step};

/// The edits that turn `before` into `after`.
pub fn edits_between(before: &Json, after: &Json) -> Vec<Edit> {
    let mut edits = Vec::new();
    compare(before, after, &Path::default(), &mut edits);
    edits
}

fn compare(before: &Json, after: &Json, path: &Path, edits: &mut Vec<Edit>) {
    match (before, after) {
        (Json::Map(before), Json::Map(after)) => {
            let removed = before.beside(after).filter(|(_, _, kept)| kept.is_none());
            edits.extend(removed.map(|(key, _, _)| Edit::Remove(path.key(key))));
            for (key, value, old) in after.beside(before) {
                match old {
                    Some(old) if old == value => {}
                    Some(old) => compare(old, value, &path.key(key), edits),
                    None => edits.push(Edit::Set(path.key(key), value.clone())),
                }
            }
        }
        (Json::List(before), Json::List(after)) if keeps_positions(before, after) => {
            for (index, item) in after.iter().enumerate() {
                match before.get(index) {
                    Some(old) if old == item => {}
                    Some(old) => compare(old, item, &path.index(index), edits),
                    None => edits.push(Edit::Append(path.clone(), item.clone())),
                }
            }
        }
        _ if before == after => {}
        _ => edits.push(Edit::Set(path.clone(), after.clone())),
    }
}

fn keeps_positions(before: &[Json], after: &[Json]) -> bool {
    before.len() <= after.len() && before.iter().zip(after).all(|(old, new)| name_of(old) == name_of(new))
}

/// Applies to `target` the changes that turned `before` into `after`. Values that did not change are not copied.
///
/// For example, `target` is an object in a file and `before` is the same object with the API server's defaults. The
/// file then gets the change, and not the defaults.
pub fn carry_over(before: &Json, after: &Json, target: &Json) -> Json {
    match (before, after, target) {
        _ if before == after => target.clone(),
        (Json::Map(before), Json::Map(after), Json::Map(target)) => carry_members(before, after, target),
        (Json::Map(before), Json::Map(after), Json::Null) => carry_members(before, after, &Map::default()),
        (Json::List(before), Json::List(after), Json::List(target)) => carry_items(before, after, target),
        (Json::List(before), Json::List(after), Json::Null) => carry_items(before, after, &[]),
        _ => after.clone(),
    }
}

fn carry_members(before: &Map, after: &Map, target: &Map) -> Json {
    let is_unchanged = |key: &str| before.get(key) == after.get(key);
    let mut members: Vec<_> = target.members().iter().filter(|(key, _)| is_unchanged(key)).cloned().collect();
    for (key, value) in after.members().iter().filter(|(key, _)| !is_unchanged(key)) {
        let carried = match before.get(key) {
            Some(old) => carry_over(old, value, target.get(key).unwrap_or(&Json::Null)),
            None => value.clone(),
        };
        members.push((key.clone(), carried));
    }
    Json::Map(Map::new(members))
}

fn carry_items(before: &[Json], after: &[Json], target: &[Json]) -> Json {
    let in_target = counterparts(before, target);
    let mut items = Vec::with_capacity(after.len());
    for (item, position) in after.iter().zip(counterparts(after, before)) {
        match position.map(|position| (&before[position], in_target[position])) {
            None => items.push(item.clone()),
            Some((old, Some(written))) => items.push(carry_over(old, item, &target[written])),
            // The item is unchanged and `target` lacks it, so it is a default and is left out.
            Some((old, None)) if old == item => {}
            Some((_, None)) => items.push(item.clone()),
        }
    }
    let mut is_in_before = vec![false; target.len()];
    in_target.into_iter().flatten().for_each(|position| is_in_before[position] = true);
    for (position, item) in target.iter().enumerate().filter(|(position, _)| !is_in_before[*position]) {
        items.insert(position.min(items.len()), item.clone());
    }
    Json::List(items.into())
}

/// Where `path` in the changed document is in the original. For something that was added, its nearest old ancestor.
pub fn path_in_original(path: &Path, changed: &Json, original: &Json) -> Path {
    let (mut steps, mut here) = (Vec::new(), (Some(changed), Some(original)));
    for step in &path.0 {
        let same = match (step, here) {
            (Step::Index(index), (Some(Json::List(new)), Some(Json::List(old)))) => {
                counterparts(new, old).get(*index).copied().flatten().map(Step::Index)
            }
            (Step::Index(_), _) => None,
            (Step::Key(_), _) => Some(step.clone()),
        };
        let Some(same) = same else { break };
        here = (here.0.and_then(|parent| step.child(parent)), here.1.and_then(|parent| same.child(parent)));
        steps.push(same);
    }
    Path(steps)
}

/// For each of `items`, the position of the same item among `others`: the one with its name, or else an equal
/// one, or else the unnamed one at its own position.
fn counterparts(items: &[Json], others: &[Json]) -> Vec<Option<usize>> {
    fn identity(item: &Json) -> Cow<'_, str> {
        name_of(item).map_or_else(|| item.to_string().into(), Cow::from)
    }
    let mut positions: HashMap<Cow<'_, str>, VecDeque<usize>> = HashMap::default();
    for (position, other) in others.iter().enumerate() {
        positions.entry(identity(other)).or_default().push_back(position);
    }
    let mut found: Vec<Option<usize>> =
        items.iter().map(|item| positions.get_mut(&identity(item))?.pop_front()).collect();
    for position in positions.into_values().flatten() {
        let is_unnamed = |list: &[Json]| list.get(position).is_some_and(|item| name_of(item).is_none());
        if is_unnamed(items) && is_unnamed(others) {
            found[position].get_or_insert(position);
        }
    }
    found
}

fn name_of(item: &Json) -> Option<&str> {
    At::new(item).get("name").str()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn random(random_numbers: &mut fastrand::Rng, depth: u8) -> Json {
        let count = random_numbers.usize(..4);
        match random_numbers.u8(..if depth == 0 { 3 } else { 7 }) {
            0 => Json::Null,
            1 => Json::Int(random_numbers.i64(..2)),
            2 => ["a", "b"][count % 2].into(),
            3 | 4 => Json::List((0..count).map(|_| random(random_numbers, depth - 1)).collect()),
            _ => {
                let keys = ["name", "a", "b"].into_iter().take(count);
                Json::Map(Map::new(keys.map(|key| (key.into(), random(random_numbers, depth - 1))).collect()))
            }
        }
    }

    #[test]
    fn edits_and_carried_changes_both_give_the_second_document() {
        let mut random_numbers = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let [before, after] = [(); 2].map(|()| Json::from(json!({"spec": random(&mut random_numbers, 3)})));
            let mut edited = before.clone();
            edits_between(&before, &after).iter().for_each(|edit| _ = edit.apply(&mut edited));
            assert_eq!(edited, after, "from {before}");
            assert_eq!(carry_over(&before, &after, &before), after, "from {before}");
        }
    }

    #[test]
    fn an_item_that_takes_the_place_of_a_default_is_carried() {
        let before = Json::from(json!({"tolerations": [{"key": "not-ready"}, {"key": "unreachable"}]}));
        let after = Json::from(json!({"tolerations": [{"key": "pool"}]}));
        assert_eq!(carry_over(&before, &after, &Json::from(json!({}))), after);
    }

    #[test]
    fn a_carried_change_leaves_the_defaults_behind() {
        let written = json!({"containers": [{"name": "web", "ports": [{"port": 80}]}]});
        let web = |port: u32| json!({"name": "web", "pull": "Always", "ports": [{"port": port, "protocol": "TCP"}]});
        let before = json!({"containers": [web(80)], "tolerations": [{"key": "default"}]});
        let after =
            json!({"containers": [{"name": "new"}, web(81)], "tolerations": [{"key": "default"}, {"key": "gpu"}]});
        let expected = json!({
            "containers": [{"name": "new"}, {"name": "web", "ports": [{"port": 81}]}], "tolerations": [{"key": "gpu"}],
        });
        let [written, before, after, expected] = [written, before, after, expected].map(Json::from);
        assert_eq!(carry_over(&before, &after, &written), expected);
        let containers = Path::default().key("containers");
        assert_eq!(
            path_in_original(&containers.index(1).key("pull"), &after, &written),
            containers.index(0).key("pull")
        );
        assert_eq!(path_in_original(&containers.index(0).key("name"), &after, &written), containers);
    }
}
