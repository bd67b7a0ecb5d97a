use super::naming_claim::{claims_naming, names_to_bind, naming_claims};
use crate::cluster::digest::{Claim, Volume};
use crate::k8s::{ClaimLike, ClaimOrigin, ObjectId, Uid, VolumeSpec};
use crate::rules::prelude::*;
use crate::wording::shell_word;

#[derive(Default, Serialize, Deserialize)]
pub struct PvcVolumeTaken {}

impl Rule for PvcVolumeTaken {
    const META: Meta = Meta {
        id: "pvc-volume-taken",
        group: Group::Storage,
        kinds: kinds![PV, ..CLAIM_HOLDERS],
        arrivals: &[&kind::PV],
        needs: &[&kind::PV, &kind::PVC],
        only_with: ClaimLike::TEMPLATE_KEYS,
        summary: "A claim's `volumeName` names a PersistentVolume that belongs to another claim",
        why: "The claim stays Pending with FailedBinding. A Released volume still belongs to the deleted claim, even \
              if the new one has the same name. Two claims that name one free volume are both reported. There is no \
              repair, since the volume may hold someone else's data.",
        remedy: "Name another volume, or leave `volumeName` out.",
        example: example!(
            cluster = [
                object!("v1", "PersistentVolume", "disk"),
                "
  storageClassName: manual
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  hostPath: {path: /mnt/disk}
  claimRef: {namespace: default, name: archive}"
            ],
            bad = [object!("v1", "PersistentVolumeClaim", "data")],
            good = [object!("v1", "PersistentVolumeClaim", "archive")],
            end = "
  volumeName: disk
  storageClassName: manual
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}",
        ),
        ..Meta::BASE
    };

    fn check<'a>(&'a self, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        for claim in naming_claims(object) {
            let checked = check_claim(&claim, object, cx, out);
            out.note(checked);
        }
        Ok(())
    }

    fn check_arrival<'a>(&'a self, volume: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
        check_volume(volume, cx, out)
    }
}

fn check_claim<'a>(claim: &ClaimLike<'a>, object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
    let Some(volume) = cx.cluster.table::<Volume>().get("", &claim.spec.volume_name)? else { return Ok(()) };
    let names = names_to_bind(claim, object, cx.cluster)?;
    let (at, own_namespace) = (claim.at.dig(&["spec", "volumeName"]), object.namespace());
    let uid = if claim.origin == ClaimOrigin::Claim { object.uid() } else { Uid::default() };
    let mut report = |relation: &str, namespace: &str, name: &str, outcome: &str| {
        let other = if namespace == own_namespace {
            format!("claim `{name}`")
        } else {
            "a claim of another namespace".to_owned()
        };
        let finding = out.report(at, format!("{} {relation} {other}, so {claim} {outcome}.", volume.meta));
        if namespace != own_namespace {
            finding.elsewhere(format!("That is `{name}` in `{namespace}`."));
        }
    };

    let competes = |other: &Stored<'_, Claim>| {
        let is_from_this_object =
            *other.meta.namespace == own_namespace && names.iter().any(|name| name == other.name());
        !is_from_this_object && !other.meta.is(object) && (other.was_bound || volume.spec.can_hold(&other.spec))
    };
    if let Some(holder) = &volume.spec.claim {
        let has_same_name = |name: &String| holder.namespace == own_namespace && holder.name == name.as_str();
        // A file has no uid to compare, and stands for the stored claim that holds the volume.
        let is_stored_copy = cx.request.is_none() && uid.is_empty() && volume.phase == "Bound";
        let holds = |name: &String| {
            holder.is_for(ObjectId { namespace: own_namespace, name, uid }) || is_stored_copy && has_same_name(name)
        };
        match names.iter().find(|name| !holds(name)) {
            None => {}
            Some(name) if has_same_name(name) || volume.phase == "Released" => {
                let earlier =
                    if has_same_name(name) { "an earlier claim of this name" } else { "a claim that was deleted" };
                let remedy = format!(
                    "If its data is yours, free it: kubectl patch pv {} -p '{{\"spec\":{{\"claimRef\":null}}}}'",
                    shell_word(volume.name())
                );
                out.report(at, format!("{} still belongs to {earlier}, so {claim} will not bind.", volume.meta))
                    .remedy(remedy);
            }
            Some(_) if holder.namespace.is_empty() => {
                let message = format!(
                    "The `claimRef` of {} names no namespace, so it fits no claim and {claim} will not bind.",
                    volume.meta
                );
                out.report(at, message).remedy(format!("Set `claimRef.namespace: {own_namespace}` on the volume."));
            }
            Some(_) => report("belongs to", &holder.namespace, &holder.name, "will not bind"),
        }
    } else if names.is_empty() {
        return Ok(());
    } else if claim.origin != ClaimOrigin::Claim && object.replicas().is_some_and(|replicas| replicas > 1) {
        out.report(at, format!("Each Pod gets a claim of its own, and only one of them can bind {}.", volume.meta));
    } else if let Some(competitor) = claims_naming(volume.name(), cx.cluster).find(competes)? {
        report("is also named by", &competitor.meta.namespace, competitor.name(), "may never bind");
    }
    Ok(())
}

fn check_volume<'a>(object: &'a Object, cx: &Context<'a>, out: &mut Findings<'a>) -> Checked {
    let Some(holder) = VolumeSpec::of(object).claim else { return Ok(()) };
    let mut naming = claims_naming(object.name(), cx.cluster).complete()?;
    if naming.any(|claim| !claim.bound && !holder.is_for(claim.meta.id())) {
        let message =
            "A claim names this volume and will not bind it, since `claimRef` has another name, namespace or uid.";
        out.report(object.spec().get("claimRef"), message).remedy("Correct `claimRef`, and leave its uid out.");
    }
    Ok(())
}
