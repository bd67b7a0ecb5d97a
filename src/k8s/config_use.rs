//! The ConfigMaps and Secrets without which the kubelet will not start a Pod.

use std::collections::BTreeSet;

use super::{Container, Kind, Object, PodLike, kind};
use crate::json::At;

/// One reference that is not `optional`.
#[derive(Clone, Copy)]
pub struct ConfigUse<'a> {
    pub kind: &'static Kind,
    pub name: At<'a>,
    pub reader: ConfigReader<'a>,
    /// What holds the reference's `key` or `items`.
    pub(super) source: At<'a>,
}

#[derive(Clone, Copy)]
pub enum ConfigReader<'a> {
    /// With the volume's name.
    Volume(&'a str),
    Environment(Container<'a>),
}

impl<'a> ConfigUse<'a> {
    /// Leaves out the volumes that the kubelet never sets up.
    pub fn each(object: &'a Object, mut visit: impl FnMut(Self)) {
        let Some(pod) = object.pod() else { return };
        let mut mounted: Option<Vec<&str>> = None;
        for volume in pod.volumes() {
            let volume_name = volume.get("name").text();
            each_in_volume(volume, &mut |kind, source, name_field| {
                if let Some(found) = Self::required(kind, source, name_field, ConfigReader::Volume(volume_name))
                    && mounted.get_or_insert_with(|| mounted_volumes(object, &pod)).binary_search(&volume_name).is_ok()
                {
                    visit(found);
                }
            });
        }
        for container in pod.containers() {
            let mut offer = |holder: At<'a>, config_map: &'static str, secret: &'static str| {
                for (kind, field) in [(&kind::CONFIG_MAP, config_map), (&kind::SECRET, secret)] {
                    let found = Self::required(kind, holder.get(field), "name", ConfigReader::Environment(container));
                    found.into_iter().for_each(&mut visit);
                }
            };
            container.at.get("envFrom").items().for_each(|source| offer(source, "configMapRef", "secretRef"));
            let variables = container.at.get("env").items().map(|variable| variable.get("valueFrom"));
            variables.filter(|from| from.exists()).for_each(|from| offer(from, "configMapKeyRef", "secretKeyRef"));
        }
    }

    fn required(kind: &'static Kind, source: At<'a>, field: &'a str, reader: ConfigReader<'a>) -> Option<Self> {
        source.value()?;
        let name = source.get(field);
        (name.non_empty().is_some() && !source.get("optional").is_true()).then_some(Self { kind, name, reader, source })
    }

    /// The keys that must be there.
    pub fn keys(&self) -> impl Iterator<Item = At<'a>> + use<'a> {
        let listed = self.source.get("items").items().map(|item| item.get("key"));
        listed.chain([self.source.get("key")]).filter(|key| key.non_empty().is_some())
    }
}

fn each_in_volume<'a>(volume: At<'a>, visit: &mut impl FnMut(&'static Kind, At<'a>, &'static str)) {
    for (field, source) in volume.members() {
        match field {
            "configMap" => visit(&kind::CONFIG_MAP, source, "name"),
            "secret" | "azureFile" => visit(&kind::SECRET, source, "secretName"),
            "csi" => visit(&kind::SECRET, source.get("nodePublishSecretRef"), "name"),
            "cephfs" | "flexVolume" | "iscsi" | "rbd" => visit(&kind::SECRET, source.get("secretRef"), "name"),
            "projected" => {
                for part in source.get("sources").items() {
                    visit(&kind::CONFIG_MAP, part.get("configMap"), "name");
                    visit(&kind::SECRET, part.get("secret"), "name");
                }
            }
            _ => {}
        }
    }
}

/// The names of the mounted volumes, sorted.
fn mounted_volumes<'a>(object: &'a Object, pod: &PodLike<'a>) -> Vec<&'a str> {
    let mut names: Vec<&str> = Vec::new();
    for container in pod.containers() {
        names.extend(container.at.get("volumeMounts").items().filter_map(|mount| mount.get("name").str()));
    }
    names.sort_unstable();
    // A StatefulSet's claim template replaces the volume of its name.
    let replaced: BTreeSet<&str> = object.claim_template_names().collect();
    names.retain(|name| !replaced.contains(name));
    names
}
